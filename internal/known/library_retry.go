package known

import (
	"cmp"
	"go/token"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// A retrier is the cycle of one call that a library retries. It does what this loop does:
//
//	for {
//		result, err := try(ctx)
//		if !retryable(result, err) { return result, err } // accepted
//		if attempts++; attempts >= limit { return result, err } // exhausted
//		if !sleep(ctx, wait) { return nil, ctx.Err() } // interrupted
//		wait = min(wait*factor, ceiling)
//	}
type retrier struct {
	libraryCall
	policy, ctx *value
	try         attempt
	callback    bool         // the attempt is a function of the user's
	chosen      *engine.Site // where the policy was made
	classified  *engine.Site // where the object was made that tells which failures are retried
	progress    *value       // points to the variables of the loop
}

// These are the fields of a retrier's progress.
const (
	madeAttempts = "attempts"
	nextWait     = "wait"
)

// These are the ways out of a retrier's cycle.
const (
	accepted = iota
	exhausted
	interrupted
)

// repeat runs the cycle, and returns the paths that leave it.
func (r *retrier) repeat() (out []*state) {
	r.progress = r.Alloc(r.State, r.Site, "progress", engine.RecordOf(nil,
		engine.Field{Name: madeAttempts, Value: engine.Zero},
		engine.Field{Name: nextWait, Value: r.knob(r.policy, lib.Wait)}))
	r.locate()
	cycle := &engine.Cycle{Body: r, Frame: r.Frame, Head: engine.Modelled, Call: r.Site}
	for _, exit := range r.Observer().Cycle(r.Machine, cycle, []*state{r.State}) {
		out = append(out, exit.State)
	}
	return r.Settle(out)
}

// locate finds where the policy was chosen. That is at the client, though a request may add its own conditions.
func (r *retrier) locate() {
	for _, obj := range r.lineage(r.policy, lib.Parent) {
		if !r.own(obj, lib.Repeat).IsZero() {
			r.chosen = birthplace(obj)
		}
		if obj != r.policy && r.classified == nil && !r.own(obj, lib.RetryIf).IsZero() {
			r.classified = birthplace(obj)
		}
	}
	r.classified = cmp.Or(r.classified, r.chosen)
}

// setting returns a knob of the policy on a path.
func (r *retrier) setting(st *state, k lib.Knob) *value { return r.on(st).knob(r.policy, k) }

// enabled reports whether a knob of the policy may be set on a path.
func (r *retrier) enabled(st *state, k lib.Knob) bool { return !r.setting(st, k).IsZero() }

// Turn implements [engine.Body].
func (r *retrier) Turn(in []*state) (again []*state, exits []engine.Exit) {
	leave := func(st *state, why int, result *value) {
		st.Result = result
		exits = append(exits, engine.Exit{From: why, To: engine.Returned, State: st})
	}
	for _, st := range r.attemptOnce(in) {
		result := st.Result
		failed, done := r.retryable(st, result)
		for _, st := range done {
			leave(st, accepted, result)
		}
		for _, st := range failed {
			going, spent := r.count(st)
			for _, st := range spent {
				leave(st, exhausted, r.giveUp(st, result))
			}
			if going == nil {
				continue
			}
			r.wait(going, result)
			if stopped := r.interrupt(going); stopped != nil {
				leave(stopped, interrupted, engine.TupleOf(engine.Zero, r.endedError()))
			}
			going.Result = nil
			again = append(again, going)
		}
	}
	return again, exits
}

// attemptOnce makes one attempt on each path.
func (r *retrier) attemptOnce(in []*state) (out []*state) {
	for _, st := range in {
		ctx := r.limited(r.ctx, r.setting(st, lib.AttemptLimit))
		for _, st := range r.try(st, ctx) {
			if ctx != r.ctx {
				// The attempt had a context of its own, which is cancelled now.
				r.witnessed(r.On(st).To(cancelFunc, []*value{ctx}))
			}
			out = append(out, st)
		}
	}
	return out
}

// retryable separates the paths on which a result is to be retried from those on which it is final.
func (r *retrier) retryable(st *state, result *value) (failed, done []*state) {
	c, paths := r.on(st), []*state{st}
	got, err := engine.Extract(result, 0), engine.Extract(result, 1)
	if lib.Const(r.setting(st, lib.Repeat).Num) != lib.OnFailure {
		return r.unfinished(st, got, err)
	}
	if labels := r.setting(st, lib.RetryOn); !labels.IsZero() {
		return r.split(paths, c.retriedBy(err, labels.Str))
	}
	retryIf, abortIf := c.list(r.policy, lib.RetryIf), c.list(r.policy, lib.AbortIf)
	if len(retryIf) == 0 {
		failed, done = r.split(paths, isError(err))
	} else {
		failed, done = r.match(paths, retryIf, got, err)
	}
	aborted, failed := r.match(failed, abortIf, got, err)
	return failed, append(done, aborted...)
}

// unfinished is retryable for a function that returns (done bool, err error), and is repeated until it gives either.
func (r *retrier) unfinished(st *state, finished, err *value) (again, done []*state) {
	polls := lib.Const(r.setting(st, lib.Repeat).Num) == lib.Polling
	aborted, rest := r.split([]*state{st}, isError(err))
	done, again = r.split(rest, finished)
	done = append(aborted, done...)
	if polls && r.stage().fails() && slices.ContainsFunc(again, r.awaitsChange) {
		return nil, append(done, again...)
	}
	return again, done
}

// awaitsChange reports whether a poll goes on after a failure because it has picked that failure out, as one
// does that waits for something to appear. Such a poll is no retry:
//
//	if apierrors.IsNotFound(err) { return false, nil }
func (r *retrier) awaitsChange(st *state) bool {
	s := r.stage()
	return r.history(st).ByReply || s.Singled && s.Outcome.Class == Permanent
}

// retriedBy is like failedWith, but for a test that a library makes. That does not count as the user's code naming a status.
func (c call) retriedBy(err *value, labels string) *value {
	s := c.stage()
	defer func(singled bool) { s.Singled = singled }(s.Singled)
	return c.failedWith(err, labels)
}

// match separates the paths on which any of some tests holds from the others.
func (r *retrier) match(states []*state, tests []*value, got, err *value) (matched, rest []*state) {
	for i, test := range tests {
		var tested []*state
		for _, st := range states {
			tested = append(tested, r.as("test "+strconv.Itoa(i), testSignature).on(st).runTest(test, got, err)...)
		}
		states = nil
		for _, st := range tested {
			holds, fails := r.split([]*state{st}, st.Result)
			matched, states = append(matched, holds...), append(states, fails...)
		}
	}
	return matched, states
}

// runTest applies one item of RetryIf or AbortIf to the results of an attempt. An item that is no function is an error to look for.
func (c call) runTest(test, got, err *value) []*state {
	switch {
	case test.Kind == engine.Function:
		return c.Apply(test, []*value{got, err})
	case err.IsZero():
		return c.Returns(engine.Zero)
	}
	return c.Returns(c.errorIs(err, test))
}

// count notes a failed attempt. It returns the path that may go on, or nil, and the paths that a limit ends.
func (r *retrier) count(st *state) (going *state, spent []*state) {
	made := plusOne(r.Get(st, r.progress, madeAttempts))
	r.Set(st, r.progress, madeAttempts, made)
	for _, reached := range r.limits(st, made) {
		sides := r.Fork(st, reached)
		if sides[0] != nil {
			spent = append(spent, sides[0])
		}
		st = sides[1]
		if st == nil {
			break
		}
	}
	return st, spent
}

// limits returns the conditions under which the retry gives up, once it has made some attempts.
func (r *retrier) limits(st *state, made *value) (reached []*value) {
	most := engine.Arithmetic(token.ADD, ir.Int, r.setting(st, lib.Limit), r.setting(st, lib.Free))
	unlimited := most.Num >= float64(lib.NoLimit) || most.Num <= 0 && r.enabled(st, lib.Endless)
	if most.Kind != engine.Constant || !unlimited {
		reached = append(reached, engine.Compare(token.GEQ, ir.Int, made, most))
	}
	if r.enabled(st, lib.Elapsed) {
		reached = append(reached, engine.Compare(token.GTR, ir.Duration, r.now(), r.setting(st, lib.Elapsed)))
	}
	if r.enabled(st, lib.Ends) && r.enabled(st, lib.Ceiling) {
		reached = append(reached, engine.Compare(token.GTR, ir.Duration, r.grown(st), r.setting(st, lib.Ceiling)))
	}
	return reached
}

// giveUp returns the results of a retry whose last attempt has failed.
func (r *retrier) giveUp(st *state, last *value) *value {
	if !r.enabled(st, lib.Exhaust) {
		return last
	}
	return engine.TupleOf(engine.Zero, engine.Derive("exhausted", engine.Extract(last, 1)).Tainted(engine.Hidden).NotZero())
}

// interrupt returns the path on which the context ends during a wait, or nil if it cannot end yet.
func (r *retrier) interrupt(st *state) *state {
	if !r.stage().Late || !r.canEnd(r.ctx) {
		return nil
	}
	st = st.Clone()
	r.history(st).end()
	return st
}
