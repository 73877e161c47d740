package model

import (
	"math"
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/sim"
)

// A Retry is a cycle that repeats one operation because it failed, and stops when it succeeds.
type Retry struct {
	*sim.Loop
	Op       sim.Op
	Request  *Request  // of the first attempt
	Outcomes []Outcome // those after which it tries again
	Trials   map[Outcome]*sim.Trial
	Worst    sim.Tally // set in Result.Retries only

	success *sim.Trial
	tooLong bool // a trial has reached the work limit, so the rest are not run
}

var (
	// probes are the outcomes of which a retry must repeat one to be seen.
	probes = []Outcome{sim.Reset, 503, 429, 429 + sim.ShortHint, 500, 400, 401, 404, sim.Refused, sim.Truncated, 409, 502, 403}
	// failures are all those that an HTTP retry is tried with.
	failures = []Outcome{
		sim.Refused, sim.Reset, sim.TimedOut, sim.Truncated, 400, 401, 403, 404, 405, 408, 409, 410, 422, 429, 500, 502, 503, 504,
		429 + sim.ShortHint, 503 + sim.ShortHint, 429 + sim.LongHint, 503 + sim.LongHint,
	}
	// ambiguous are those after which the server may have done the work.
	ambiguous = []Outcome{sim.Reset, sim.TimedOut, sim.Truncated, 500, 502, 503, 504}
	// permanent are those that no further attempt can mend.
	permanent = []Outcome{400, 401, 403, 404, 405, 410, 422}
)

// retryOf tries a cycle on the failures of an operation and on its success.
// The result has no Outcomes if the cycle is no retry.
func retryOf(loop *sim.Loop, op sim.Op) *Retry {
	r := &Retry{Loop: loop, Op: op, Trials: map[Outcome]*sim.Trial{}, success: new(sim.Trial)}
	if op.Kind == sim.Remote && len(again(r.try(sim.Reset))) == 0 {
		return r // as with most loops, one failure ends it
	}
	success := loop.Try(op, sim.OK)
	if r.success, r.tooLong = success, !success.Finished; r.tooLong || len(success.Attempts) == 0 || !canFinish(success) {
		return r
	}
	r.Request = success.Attempts[0][0].Request
	retried := func(o Outcome) bool {
		if r.tooLong || o == sim.Truncated && (!success.ReadsBody() || !r.try(o).Certain && len(again(success)) > 0) {
			return false
		}
		r.tooLong = !r.try(o).Finished
		return !r.tooLong && repeatsRequest(r.Trials[o]) && differs(success, r.Trials[o])
	}
	first, all := probes, failures
	switch {
	case op.Kind != sim.HTTP:
		first, all = []Outcome{sim.Reset}, []Outcome{sim.Reset}
	case len(goingOn(success)) > 0:
		first = probes[:4] // most likely a batch or a pager
	}
	if !slices.ContainsFunc(first, retried) {
		return r
	}
	for _, o := range all {
		if retried(o) {
			r.Outcomes = append(r.Outcomes, o)
		}
	}
	return r
}

// plausible reports whether a cycle that is not shown to be a retry may be one for a caller that knows more.
func (r *Retry) plausible() bool {
	if r.tooLong || !canFinish(r.success) {
		return false
	}
	stops := len(again(r.success)) == 0
	if r.Defers && r.Op.Kind != sim.Remote {
		return stops || repeatsRequest(r.success)
	}
	return stops && slices.ContainsFunc(probes, func(o Outcome) bool { return r.Trials[o] != nil && len(again(r.Trials[o])) > 0 })
}

// try returns the trial of an outcome. One that the code cannot tell from an earlier one is not run.
func (r *Retry) try(o Outcome) *sim.Trial {
	for _, earlier := range failures {
		if t := r.Trials[earlier]; r.Trials[o] == nil && t != nil && t.Covers(o) {
			r.Trials[o] = t
		}
	}
	if r.Trials[o] == nil {
		r.Trials[o] = r.Try(r.Op, o)
	}
	return r.Trials[o]
}

// again returns the second attempts of a trial.
func again(t *sim.Trial) []sim.Attempt {
	if len(t.Attempts) < 2 {
		return nil
	}
	return t.Attempts[1]
}

// goingOn returns the attempts that follow a success. A reply that the code
// makes an error of is no success, unless that error says a job is pending.
func goingOn(success *sim.Trial) []sim.Attempt {
	return slices.DeleteFunc(slices.Clone(again(success)), func(a sim.Attempt) bool { return a.Rejected && !a.Pending })
}

// canFinish reports whether success can end the cycle, as it cannot a worker's or a supervisor's.
func canFinish(success *sim.Trial) bool {
	if success.Lingers {
		return false
	}
	return drains(success) || slices.ContainsFunc(success.Exits, func(e sim.Exit) bool { return !e.Stopped || len(again(success)) == 0 })
}

// drains reports whether each success takes the cycle on to another item, until there are no more.
func drains(success *sim.Trial) bool {
	return success.Ends && len(success.Exits) == 0 && !repeatsRequest(success)
}

// repeatsRequest reports whether two attempts in a row send the same request.
// The first may differ from the rest, if it sets something up.
func repeatsRequest(t *sim.Trial) bool {
	for i := 1; i < len(t.Attempts); i++ {
		for _, a := range t.Attempts[i] {
			if slices.ContainsFunc(t.Attempts[i-1], func(b sim.Attempt) bool { return a.Target == b.Target }) {
				return true
			}
		}
	}
	return false
}

// differs reports whether a cycle that comes back after a failure does so because of that failure.
func differs(success, failure *sim.Trial) bool {
	polls := goingOn(success)
	if len(polls) == 0 {
		return true
	}
	// Success comes back too. It must at least open a way out that failure does not.
	ownExit := func(e sim.Exit) bool {
		return !e.Stopped && !slices.ContainsFunc(failure.Exits, func(f sim.Exit) bool { return f.Edge == e.Edge })
	}
	if !repeatsRequest(success) {
		return drains(success) || slices.ContainsFunc(success.Exits, ownExit) // a page or an item that is asked for again
	}
	if !slices.ContainsFunc(success.Exits, func(e sim.Exit) bool { return ownExit(e) && e.ByReply }) {
		return false
	}
	// A poll holds a retry if a failure has a wait of its own, or skips the poll's. With no waits at all, it only checks the reply.
	pollWaits, failWaits := waitsOf(polls), waitsOf(again(failure))
	if len(pollWaits) == 0 {
		return len(failWaits) > 0 || !slices.ContainsFunc(polls, func(a sim.Attempt) bool { return a.Pending || a.Dozed })
	}
	return len(failWaits) == 0 || slices.ContainsFunc(failWaits, func(w Wait) bool {
		return !slices.ContainsFunc(pollWaits, func(p Wait) bool { return p.Site.Same(w.Site) })
	})
}

func waitsOf(attempts []sim.Attempt) (waits []Wait) {
	for _, a := range attempts {
		waits = append(waits, a.Waits...)
	}
	return waits
}

// Repeats returns the attempts after the first, under an outcome.
func (r *Retry) Repeats(o Outcome) []sim.Attempt { return slices.Concat(r.Trials[o].Attempts[1:]...) }

// Waits returns those between the attempts, under an outcome.
func (r *Retry) Waits(o Outcome) []Wait { return waitsOf(r.Repeats(o)) }

// surely reports whether nothing unknown can keep the retry from trying again after an outcome.
func (r *Retry) surely(o Outcome) bool { return slices.Contains(r.Outcomes, o) && r.Trials[o].Certain }

// those returns the outcomes that are retried and for which a test holds.
func (r *Retry) those(holds func(Outcome) bool) []Outcome {
	return slices.DeleteFunc(slices.Clone(r.Outcomes), func(o Outcome) bool { return !holds(o) })
}

// Mends reports whether the retry does something about an outcome before it
// tries again: it gets new credentials, say, or makes what was missing.
func (r *Retry) Mends(o Outcome) bool {
	t := r.Trials[o]
	changed := func(a sim.Attempt) bool {
		return a.Detour || a.Dozed || a.Unsure || a.Headers != t.Attempts[0][0].Headers
	}
	if o == http.StatusUnauthorized && t.Singled {
		return slices.ContainsFunc(again(t), changed)
	}
	singled := !t.Certain || t.Singled && slices.Contains(permanent, o)
	return singled && len(r.Waits(o)) == 0 && slices.ContainsFunc(again(t), func(a sim.Attempt) bool { return a.Detour })
}

// count sets the worst case over the outcomes that are retried.
func (r *Retry) count() {
	for _, o := range r.Outcomes {
		t := r.tally(o)
		r.Worst = sim.Tally{Attempts: max(r.Worst.Attempts, t.Attempts), Requests: max(r.Worst.Requests, t.Requests), Waited: max(r.Worst.Waited, t.Waited)}
		if math.IsInf(t.Attempts, 1) {
			return // nothing is worse, and counting to the limit is slow
		}
	}
}

func (r *Retry) tally(o Outcome) sim.Tally {
	t := r.Count(r.Op, o)
	if first := r.Primer(r.Op); first != nil && len(first.Path()) == len(r.Op.Site.Path()) && t.Attempts > 0 && !math.IsInf(t.Attempts, 1) {
		t.Requests += t.Requests / t.Attempts
		t.Attempts++
	}
	return t
}

// settled reports whether callers further out have little to add to a sound retry, which is seen from some calls away.
func (r *Retry) settled(calls int) bool {
	if slices.Equal(r.Outcomes, []Outcome{http.StatusUnauthorized}) {
		return true
	}
	return calls >= maxOptionCalls && (r.Op.Kind == sim.Remote || len(r.Request.Methods) > 0)
}
