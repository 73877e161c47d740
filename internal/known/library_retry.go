package known

import (
	"go/token"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// A retrier is the cycle of one call that a library retries.
type retrier struct {
	libraryCall
	policy, ctx *value
	try         attempt
	callback    bool         // the attempt is a function of the user's
	chosen      *engine.Site // where the policy was made
	progress    *value       // points to the fields below
}

// The fields of a retrier's progress.
const (
	madeAttempts = "attempts"
	nextWait     = "wait"
)

// The ways out of a library's cycle.
const (
	accepted = iota // the result is not one to retry
	exhausted
	interrupted
)

func (r *retrier) repeat() (out []*state) {
	r.progress = r.Alloc(r.State, r.Site, "progress", engine.RecordOf(nil, engine.Field{Name: madeAttempts, Value: engine.Zero}, engine.Field{Name: nextWait, Value: r.knob(r.policy, lib.Wait)}))
	c := &engine.Cycle{Body: r, Frame: r.Frame, Head: engine.Modelled, Call: r.Site}
	for _, obj := range r.lineage(r.policy) {
		if !r.own(obj, lib.Repeat).IsZero() {
			r.chosen = obj.Site
		}
	}
	for _, e := range r.Observer().Cycle(r.Machine, c, []*state{r.State}) {
		out = append(out, e.State)
	}
	return r.Settle(out)
}

// setting returns a knob of the policy on a path.
func (r *retrier) setting(st *state, k lib.Knob) *value { return r.on(st).knob(r.policy, k) }

// Turn implements [engine.Body].
func (r *retrier) Turn(in []*state) (again []*state, exits []engine.Exit) {
	leave := func(st *state, why int, result *value) {
		st.Result = result
		exits = append(exits, engine.Exit{From: why, To: engine.Returned, State: st})
	}
	for _, st := range in {
		ctx := r.ctx
		if limit := r.setting(st, lib.AttemptLimit); !limit.IsZero() {
			ctx = r.expire(ctx, limit)
		}
		for _, st := range r.try(st, ctx) {
			if ctx != r.ctx { // the attempt's own context ends with it
				r.witnessed(r.On(st).To(cancelFunc, []*value{ctx}))
			}
			result := st.Result
			failed, done := r.sort(st, result)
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
	}
	return again, exits
}

// sort parts the paths on which a result is to be retried from those on which it is final.
func (r *retrier) sort(st *state, result *value) (failed, done []*state) {
	c := r.on(st)
	outcome, err := engine.Extract(result, 0), engine.Extract(result, 1)
	if repeat := lib.Const(r.setting(st, lib.Repeat).Num); repeat != lib.OnFailure {
		done, failed = r.split([]*state{st}, isError(err))
		finished, failed := r.split(failed, outcome)
		done = append(done, finished...)
		picks := func(st *state) bool {
			return r.history(st).ByReply || r.stage().Singled && r.stage().Outcome.Class == Permanent
		}
		if repeat == lib.Polling && r.stage().fails() && slices.ContainsFunc(failed, picks) {
			return nil, append(done, failed...) // it waits for some errors to pass, as for something to appear
		}
		return failed, done
	}

	if labels := r.setting(st, lib.RetryOn); !labels.IsZero() {
		return r.split([]*state{st}, c.retriedBy(err, labels.Str))
	}
	if method := r.setting(st, lib.Method); !r.setting(st, lib.Cautious).IsZero() && r.setting(st, lib.Bold).IsZero() &&
		(&Request{Methods: []string{method.Str}}).Writes() {
		return nil, []*state{st}
	}

	retryIf, abortIf := c.list(r.policy, lib.RetryIf), c.list(r.policy, lib.AbortIf)
	if careful := c.list(r.policy, lib.Unkeyed); len(careful) > 0 && c.needsKey(c.knob(r.policy, lib.Request)) {
		retryIf = careful
	}
	if len(retryIf) == 0 {
		failed, done = r.split([]*state{st}, isError(err))
	} else {
		failed, done = r.match([]*state{st}, retryIf, outcome, err)
	}
	aborted, failed := r.match(failed, abortIf, outcome, err)
	return failed, append(done, aborted...)
}

func isError(err *value) *value { return engine.Compare(token.NEQ, ir.Error, err, engine.Zero) }

// retriedBy is failedWith for a test that a library makes, and not the user's code.
func (c call) retriedBy(err *value, labels string) *value {
	s := c.stage()
	defer func(singled bool) { s.Singled = singled }(s.Singled)
	return c.failedWith(err, labels)
}

// split parts the paths on which a condition holds from the others.
func (c call) split(states []*state, cond *value) (holds, fails []*state) {
	for _, st := range states {
		sides := c.Fork(st, cond)
		if sides[0] != nil {
			holds = append(holds, sides[0])
		}
		if sides[1] != nil {
			fails = append(fails, sides[1])
		}
	}
	return holds, fails
}

var testSignature = &ir.Signature{Results: []ir.Type{{Kind: ir.Bool}}}

// match parts the paths on which any of the tests holds from the others. A test that is no function is an error to look for.
func (r *retrier) match(states []*state, tests []*value, outcome, err *value) (matched, rest []*state) {
	for i, test := range tests {
		var tested []*state
		for _, st := range states {
			switch c := r.as("test "+strconv.Itoa(i), testSignature).on(st); {
			case test.Kind == engine.Function:
				tested = append(tested, c.Apply(test, []*value{outcome, err})...)
			case err.IsZero():
				tested = append(tested, c.Returns(engine.Zero)...)
			default:
				tested = append(tested, c.Returns(c.errorIs(err, test))...)
			}
		}
		states = nil
		for _, st := range tested {
			holds, fails := r.split([]*state{st}, st.Result)
			matched, states = append(matched, holds...), append(states, fails...)
		}
	}
	return matched, states
}

// count notes a failed attempt. It returns the path that may go on, if any, and those that a limit ends.
func (r *retrier) count(st *state) (going *state, spent []*state) {
	made := engine.Arithmetic(token.ADD, ir.Int, r.Get(st, r.progress, madeAttempts), engine.True)
	r.Set(st, r.progress, madeAttempts, made)

	var limits []*value
	most := engine.Arithmetic(token.ADD, ir.Int, r.setting(st, lib.Limit), r.setting(st, lib.Free))
	if most.Kind != engine.Constant || most.Num < float64(lib.NoLimit) && (most.Num > 0 || r.setting(st, lib.Endless).IsZero()) {
		limits = append(limits, engine.Compare(token.GEQ, ir.Int, made, most))
	}
	if elapsed := r.setting(st, lib.Elapsed); !elapsed.IsZero() {
		limits = append(limits, engine.Compare(token.GTR, ir.Duration, r.now(), elapsed))
	}
	if ceiling := r.setting(st, lib.Ceiling); !ceiling.IsZero() && !r.setting(st, lib.Ends).IsZero() {
		limits = append(limits, engine.Compare(token.GTR, ir.Duration, r.grown(st), ceiling))
	}
	for _, reached := range limits {
		sides := r.Fork(st, reached)
		if sides[0] != nil {
			spent = append(spent, sides[0])
		}
		if st = sides[1]; st == nil {
			break
		}
	}
	return st, spent
}

func (r *retrier) giveUp(st *state, last *value) *value {
	if r.setting(st, lib.Exhaust).IsZero() {
		return last
	}
	return engine.TupleOf(engine.Zero, engine.Derive("exhausted", engine.Extract(last, 1)).Tainted(engine.Hidden).NotZero())
}

// interrupt returns the path on which the context ends during a wait.
func (r *retrier) interrupt(st *state) *state {
	if !r.stage().Late || !r.canEnd(r.ctx) {
		return nil
	}
	st = st.Clone()
	r.history(st).end()
	return st
}

// grown returns the wait that follows the next one, before its ceiling.
func (r *retrier) grown(st *state) *value {
	d := r.Get(st, r.progress, nextWait)
	if factor := r.setting(st, lib.Factor); !factor.IsZero() {
		return engine.Arithmetic(token.MUL, ir.Duration, d, factor)
	}
	return d
}

// wait records the pause after an attempt that had the given result.
func (r *retrier) wait(st *state, result *value) {
	d, ceiling := r.Get(st, r.progress, nextWait), r.setting(st, lib.Ceiling)
	if r.Set(st, r.progress, nextWait, r.grown(st)); !ceiling.IsZero() {
		d = engine.Extreme(true, d, ceiling)
	}
	switch hint, paced := r.hint(st, engine.Extract(result, 0)), r.paced(st, result); {
	case !hint.IsZero():
		d = hint
	case paced != nil:
		d = paced
	case d.IsZero():
		return
	default:
		d = r.jittered(st, d)
	}
	if elapsed := r.setting(st, lib.Elapsed); !elapsed.IsZero() {
		d = engine.Extreme(true, d, elapsed)
	}
	r.pause(st, r.Site, r.newTimer(timerSort, d), !r.ctx.IsZero())
}

// paced returns the wait that a function of the user's chooses after an attempt, or nil if it leaves that to the library.
func (r *retrier) paced(st *state, result *value) *value {
	pacer := r.setting(st, lib.Pacer)
	code := r.Named(pacer.Str)
	switch {
	case pacer.IsZero() || r.onlyAsks(pacer):
		return nil
	case pacer.Kind == engine.Constant:
		return pacer
	case pacer.Kind != engine.Function || code == nil || !code.IsLiteral() && len(pacer.Parts) > 0:
		return r.Fresh(r.Site, engine.Hidden|perhapsDrawn)
	}
	args := make([]*value, len(code.Params))
	for i, t := range code.Params {
		switch args[i] = r.Fresh(r.Site, engine.Hidden|perhapsDrawn); {
		case t.Kind == ir.Int:
			args[i] = r.Get(st, r.progress, madeAttempts)
		case t.Kind == ir.Error:
			args[i] = engine.Extract(result, 1)
		case strings.HasSuffix(t.Name, ".Response"):
			args[i] = engine.Extract(result, 0)
		}
	}
	d := r.on(st).ask("pacer", pacer, args...).Each(func(results *value) *value {
		if results.Kind == engine.Tuple {
			return engine.Extract(results, 0)
		}
		return results
	})
	switch ceiling := r.setting(st, lib.Ceiling); {
	case d.Kind == engine.Constant && d.Num <= 0:
		return nil
	case d.Kind == engine.Choice:
		return r.Fresh(r.Site, engine.Hidden|perhapsDrawn)
	case !ceiling.IsZero():
		return engine.Extreme(true, d, ceiling)
	}
	return d
}

// onlyAsks reports whether a pacer is the library's reader of Retry-After.
func (r *retrier) onlyAsks(pacer *value) bool {
	row, member, known := knownPackage(pacer.Str)
	if !known || pacer.Kind != engine.Function {
		return false
	}
	_, asks := row.Call(member).(lib.AskedWait)
	return asks
}

// pace returns the next wait of a policy that the user's own loop steps through.
func (c libraryCall) pace() *value {
	r := &retrier{libraryCall: c, policy: c.Args[0]}
	d := engine.Derive("step", c.knob(r.policy, lib.Wait), c.knob(r.policy, lib.Factor))
	if c.knob(r.policy, lib.Factor).IsZero() {
		d = c.knob(r.policy, lib.Wait)
	} else if ceiling := c.knob(r.policy, lib.Ceiling); !ceiling.IsZero() {
		d = d.AtMost(ceiling.Most())
	}
	return r.jittered(c.State, d)
}

// tick returns a ticker that follows a policy. Its channel has a part, since the policy may close it.
func (c libraryCall) tick(next string) *value {
	ch := c.newTimer(tickerSort, c.Ask(c.Args[0], next, ir.Duration))
	ch.Parts = []*value{c.Args[0]}
	return c.Alloc(c.State, c.Site, "", engine.RecordOf(nil, engine.Field{Name: c.qualify("Ticker") + ".C", Value: ch}))
}

// hint returns the wait that a response asks for, if the policy obeys it.
func (r *retrier) hint(st *state, resp *value) *value {
	if r.setting(st, lib.Hints).IsZero() && !r.onlyAsks(r.setting(st, lib.Pacer)) || resp.IsZero() {
		return engine.Zero
	}
	if r.row.Fields[lib.Response] != "" {
		resp = r.on(st).own(resp, lib.Response)
	}
	if resp.IsZero() || !r.Get(st, resp, responseStatus).Has(status) {
		return engine.Zero
	}
	header := r.replyHeader(engine.Text("Retry-After"))
	seconds, err := strconv.Atoi(header.Str)
	if err != nil {
		return engine.Zero
	}
	asked := engine.Number(float64(seconds) * float64(time.Second))
	if lib.Const(r.setting(st, lib.Hints).Num) == lib.Capped {
		return engine.Extreme(true, asked, r.setting(st, lib.Ceiling)).Tainted(header.Taint &^ engine.Uncapped)
	}
	return asked.Tainted(header.Taint)
}

func (r *retrier) jittered(st *state, d *value) *value {
	added := engine.Arithmetic(token.ADD, ir.Duration, engine.Arithmetic(token.MUL, ir.Duration, d, r.setting(st, lib.Jitter)), r.setting(st, lib.Scatter))
	ceiling := r.setting(st, lib.Ceiling)
	room := ceiling.IsZero() || engine.Less(r.setting(st, lib.Wait), ceiling) != engine.No || lib.Const(r.setting(st, lib.Shortens).Num) == lib.Always
	if added.IsZero() && (r.setting(st, lib.Shortens).IsZero() || !room) {
		return d
	}
	return engine.Derive("jittered", d, added).Tainted(engine.Random | engine.Volatile).AtMost(d.Most() + added.Most())
}
