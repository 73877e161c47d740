package sim

import (
	"go/token"
	"slices"
	"strconv"
	"time"

	"github.com/retrylint/retrylint/internal/ir"
	lib "github.com/retrylint/retrylint/internal/known/library"
)

// A retrier is the cycle of one call that a library retries.
type retrier struct {
	libraryCall
	policy, ctx *value
	try         attempt
	progress    *value // points to the fields below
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

func (r *retrier) repeat(callback bool) (out []*state) {
	r.progress = r.alloc(r.st, r.site, "progress", recordOf(nil, field{madeAttempts, zero}, field{nextWait, r.knob(r.policy, lib.Wait)}))
	c := &cycle{fr: r.fr, head: library, call: r.site, turn: r.turn, library: &Library{r.row.Name, callback}, ctx: r.ctx}
	for _, obj := range r.lineage(r.policy) {
		if !r.own(obj, lib.Repeat).isZero() {
			c.chosen = obj.site
		}
	}
	for _, e := range r.iterate(c, []*state{r.st}) {
		out = append(out, e.st)
	}
	return r.settle(out)
}

// setting returns a knob of the policy on a path.
func (r *retrier) setting(st *state, k lib.Knob) *value { return r.on(st).knob(r.policy, k) }

func (r *retrier) turn(in []*state) (again []*state, exits []exit) {
	leave := func(st *state, why int, result *value) {
		st.result = result
		exits = append(exits, exit{why, returned, st})
	}
	for _, st := range in {
		ctx := r.ctx
		if limit := r.setting(st, lib.AttemptLimit); !limit.isZero() {
			ctx = r.expire(ctx, limit)
		}
		for _, st := range r.try(st, ctx) {
			result := st.result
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
				r.wait(going, extract(result, 0))
				if stopped := r.interrupt(going); stopped != nil {
					leave(stopped, interrupted, tupleOf(zero, r.endedError()))
				}
				going.result = nil
				again = append(again, going)
			}
		}
	}
	return again, exits
}

// sort parts the paths on which a result is to be retried from those on which it is final.
func (r *retrier) sort(st *state, result *value) (failed, done []*state) {
	c := r.on(st)
	outcome, err := extract(result, 0), extract(result, 1)
	isError := compare(token.NEQ, ir.Error, err, zero)
	if repeat := lib.Const(r.setting(st, lib.Repeat).num); repeat != lib.OnFailure {
		done, failed = r.split([]*state{st}, isError)
		finished, failed := r.split(failed, outcome)
		done = append(done, finished...)
		if repeat == lib.Polling && r.outcomeFailed() && slices.ContainsFunc(failed, func(st *state) bool { return st.byReply }) {
			return nil, append(done, failed...) // it waits for some errors to pass, as for something to appear
		}
		return failed, done
	}

	retryIf, abortIf := c.list(r.policy, lib.RetryIf), c.list(r.policy, lib.AbortIf)
	if careful := c.list(r.policy, lib.Unkeyed); len(careful) > 0 && c.needsKey(c.knob(r.policy, lib.Request)) {
		retryIf = careful
	}
	if len(retryIf) == 0 {
		failed, done = r.split([]*state{st}, isError)
	} else {
		failed, done = r.match([]*state{st}, retryIf, outcome, err)
	}
	aborted, failed := r.match(failed, abortIf, outcome, err)
	return failed, append(done, aborted...)
}

// split parts the paths on which a condition holds from the others.
func (m *Machine) split(states []*state, cond *value) (holds, fails []*state) {
	for _, st := range states {
		sides := m.fork(st, cond)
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
			case test.kind == function:
				tested = append(tested, c.apply(test, []*value{outcome, err})...)
			case err.isZero():
				tested = append(tested, c.returns(zero)...)
			default:
				tested = append(tested, c.returns(c.errorIs(err, test))...)
			}
		}
		states = nil
		for _, st := range tested {
			holds, fails := r.split([]*state{st}, st.result)
			matched, states = append(matched, holds...), append(states, fails...)
		}
	}
	return matched, states
}

// count notes a failed attempt. It returns the path that may go on, if any, and those that a limit ends.
func (r *retrier) count(st *state) (going *state, spent []*state) {
	made := arithmetic(token.ADD, ir.Int, r.get(st, r.progress, madeAttempts), truth)
	r.set(st, r.progress, madeAttempts, made)

	var limits []*value
	most := arithmetic(token.ADD, ir.Int, r.setting(st, lib.Limit), r.setting(st, lib.Free))
	if most.kind != constant || most.num > 0 || r.setting(st, lib.Endless).isZero() {
		limits = append(limits, compare(token.GEQ, ir.Int, made, most))
	}
	if elapsed := r.setting(st, lib.Elapsed); !elapsed.isZero() {
		limits = append(limits, compare(token.GTR, ir.Duration, r.now(), elapsed))
	}
	if ceiling := r.setting(st, lib.Ceiling); !ceiling.isZero() && !r.setting(st, lib.Ends).isZero() {
		limits = append(limits, compare(token.GTR, ir.Duration, r.grown(st), ceiling))
	}
	for _, reached := range limits {
		sides := r.fork(st, reached)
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
	if r.setting(st, lib.Exhaust).isZero() {
		return last
	}
	return tupleOf(zero, derive("exhausted", extract(last, 1)).tainted(hidden).notZero())
}

// interrupt returns the path on which the context ends during a wait. In a trial, it ends in the last turn only.
func (r *retrier) interrupt(st *state) *state {
	if t := r.run.trial; t == nil || !t.last || !r.canEnd(r.ctx) {
		return nil
	}
	st = st.clone()
	st.end()
	return st
}

// grown returns the wait that follows the next one, before its ceiling.
func (r *retrier) grown(st *state) *value {
	d := r.get(st, r.progress, nextWait)
	if factor := r.setting(st, lib.Factor); !factor.isZero() {
		return arithmetic(token.MUL, ir.Duration, d, factor)
	}
	return d
}

// wait records the pause after an attempt that had the given result.
func (r *retrier) wait(st *state, result *value) {
	d, ceiling := r.get(st, r.progress, nextWait), r.setting(st, lib.Ceiling)
	if r.set(st, r.progress, nextWait, r.grown(st)); !ceiling.isZero() {
		d = extreme(true, d, ceiling)
	}
	switch hint := r.hint(st, result); {
	case !r.setting(st, lib.Pacer).isZero():
		d = r.fresh(r.site, hidden)
	case !hint.isZero():
		d = hint
	case d.isZero():
		return
	default:
		d = r.jittered(st, d)
	}
	if elapsed := r.setting(st, lib.Elapsed); !elapsed.isZero() {
		d = extreme(true, d, elapsed)
	}
	pause(st, r.site, r.newTimer(timerSort, d), !r.ctx.isZero())
}

// hint returns the wait that a response asks for, if the policy obeys it.
func (r *retrier) hint(st *state, resp *value) *value {
	if r.setting(st, lib.Hints).isZero() || resp.isZero() || !r.get(st, resp, responseStatus).has(status) {
		return zero
	}
	header := r.replyHeader(text("Retry-After"))
	seconds, err := strconv.Atoi(header.str)
	if err != nil {
		return zero
	}
	asked := number(float64(seconds) * float64(time.Second))
	if lib.Const(r.setting(st, lib.Hints).num) == lib.Capped {
		return extreme(true, asked, r.setting(st, lib.Ceiling)).tainted(header.taint &^ uncapped)
	}
	return asked.tainted(header.taint)
}

func (r *retrier) jittered(st *state, d *value) *value {
	added := arithmetic(token.ADD, ir.Duration, arithmetic(token.MUL, ir.Duration, d, r.setting(st, lib.Jitter)), r.setting(st, lib.Scatter))
	ceiling := r.setting(st, lib.Ceiling)
	room := ceiling.isZero() || less(r.setting(st, lib.Wait), ceiling) != no || lib.Const(r.setting(st, lib.Shortens).num) == lib.Always
	if added.isZero() && (r.setting(st, lib.Shortens).isZero() || !room) {
		return d
	}
	return derive("jittered", d, added).tainted(random | volatile).atMost(d.most() + added.most())
}
