package model

import (
	"math"
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/known/library"
	"github.com/retrylint/retrylint/internal/known/words"
	"github.com/retrylint/retrylint/internal/sim"
)

// faults returns what is wrong with a retry.
func (r *Retry) faults() (found []*Fault) {
	for _, query := range []func() *Fault{
		r.noKey, r.keyInLoop, r.fixedDelay, r.unboundedLoop, r.retry4xx,
		r.bodyReuse, r.nestedRetry, r.retryAfter, r.ctxSleep, r.timeBudget,
	} {
		if f := query(); f != nil {
			found = append(found, f)
		}
	}
	return found
}

// fault returns a fault that shows under those retried outcomes for which a test holds, or nil if there are none.
func (r *Retry) fault(kind Kind, holds func(Outcome) bool) *Fault {
	outcomes := r.those(holds)
	if len(outcomes) == 0 {
		return nil
	}
	f := &Fault{Kind: kind, Op: r.Op, Request: again(r.Trials[outcomes[0]])[0].Request, Retry: r, Outcomes: outcomes}
	for _, o := range outcomes {
		for _, w := range r.Waits(o) {
			if !slices.ContainsFunc(f.Waits, func(x Wait) bool { return x.Site.Same(w.Site) && x.Set.Same(w.Set) }) {
				f.Waits = append(f.Waits, w)
			}
		}
	}
	return f
}

func every[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func (r *Retry) noKey() *Fault {
	return r.fault(NoKey, func(o Outcome) bool {
		repeats := again(r.Trials[o])
		return slices.Contains(ambiguous, o) && r.surely(o) &&
			slices.ContainsFunc(repeats, func(a sim.Attempt) bool { return a.Writes() }) &&
			every(repeats, func(a sim.Attempt) bool {
				return a.Key == nil && !a.Conditional && !a.Unsure && !words.ReadPath.MatchString(a.URL)
			})
	})
}

// RenewsKey reports whether each attempt is shown to carry a new idempotency key.
func (r *Retry) RenewsKey() bool { return r.keyInLoop() != nil }

func (r *Retry) keyInLoop() *Fault {
	return r.fault(KeyInLoop, func(o Outcome) bool {
		attempts := r.Trials[o].Attempts
		for i := 1; i < len(attempts); i++ {
			before := attempts[i-1][0].Key
			if !every(attempts[i], func(a sim.Attempt) bool { return (a.Writes() || len(a.Methods) == 0) && renewed(before, a.Key) }) {
				return false
			}
		}
		return slices.Contains(ambiguous, o)
	})
}

// renewed reports whether a key is shown to differ from the one before.
func renewed(before, now *sim.Key) bool {
	if before == nil || now == nil || !now.Sure {
		return false
	}
	return now.Epoch > before.Epoch || now.ID != before.ID && !now.Hidden
}

// remote reports whether the operation is one that a server can suffer from.
// Unless the code thinks it worth a wait, the method of an interface may be local,
// and so may a callback that follows another call, as a check follows a prompt.
func (r *Retry) remote(o Outcome) bool {
	prompted := r.Op.Kind == sim.Callback && every(r.Repeats(o), func(a sim.Attempt) bool { return a.Detour })
	return !r.Request.Local && (r.Op.Kind != sim.Unseen && !prompted || len(r.Waits(o)) > 0)
}

func (r *Retry) fixedDelay() *Fault {
	return r.fault(FixedDelay, func(o Outcome) bool {
		if o.Hinted() || !r.remote(o) || r.Mends(o) {
			return false
		}
		if waits := r.Waits(o); slices.ContainsFunc(waits, func(w Wait) bool { return w.Most > 0 || w.Server }) {
			return every(waits, func(w Wait) bool { return !w.Random && !w.Server && !w.Hidden })
		}
		return every(r.Trials[o].Attempts[1:], func(paths []sim.Attempt) bool {
			return slices.ContainsFunc(paths, func(a sim.Attempt) bool { return !a.Dozed })
		})
	})
}

func (r *Retry) unboundedLoop() *Fault {
	f := r.fault(UnboundedLoop, func(o Outcome) bool { return r.Trials[o].Endless && r.remote(o) })
	if f != nil {
		f.Fit = r.Fit(r.Op, f.Outcomes[0], float64(Patience))
	}
	return f
}

func (r *Retry) retry4xx() *Fault {
	if !r.Request.Writes() && words.ProbePath.MatchString(r.Request.URL) {
		return nil
	}
	return r.fault(Retry4xx, func(o Outcome) bool {
		awaited := o == http.StatusNotFound && r.Trials[o].Singled
		return slices.Contains(permanent, o) && r.surely(o) && !awaited && !r.Mends(o)
	})
}

func (r *Retry) bodyReuse() *Fault {
	return r.fault(BodyReuse, func(o Outcome) bool {
		return o != sim.Refused && every(again(r.Trials[o]), func(a sim.Attempt) bool {
			return a.Spent && (a.Body != nil || !a.Dozed) // a caller's hook may rewind the caller's reader
		})
	})
}

func (r *Retry) nestedRetry() *Fault {
	f := r.fault(NestedRetry, func(o Outcome) bool { return r.Trials[o].Repeats && r.surely(o) && !r.Mends(o) })
	if f != nil {
		f.Tally = r.tally(f.Outcomes[0])
	}
	return f
}

func (r *Retry) retryAfter() *Fault {
	uncapped := r.fault(RetryAfter, func(o Outcome) bool {
		waits := r.Waits(o)
		return o > sim.LongHint && r.surely(o) &&
			slices.ContainsFunc(waits, func(w Wait) bool { return w.Uncapped }) &&
			every(waits, func(w Wait) bool { return w.Uncapped || !w.Server })
	})
	if uncapped != nil {
		uncapped.Uncapped = true
		return uncapped
	}
	// Code that obeys the header for one of the two statuses knows of it, and names the other by retrying it.
	reads := func(o Outcome) bool {
		return r.surely(o) && slices.ContainsFunc(r.Waits(o), func(w Wait) bool { return w.Server && w.Exact })
	}
	knows := reads(429+sim.ShortHint) || reads(503+sim.ShortHint)
	return r.fault(RetryAfter, func(o Outcome) bool {
		t := r.Trials[o]
		return o.Hinted() && o < sim.LongHint && r.surely(o) && !t.ReadsHint && (t.Singled || t.Listed || knows) &&
			every(r.Waits(o), func(w Wait) bool { return !w.Hidden && !w.Server })
	})
}

func (r *Retry) hasContext(o Outcome) bool {
	has := func(b sim.Bounds) bool { return b.Callers || b.Outlasts(r.Trials[o]) }
	return has(r.Context) || r.callback() == nil && has(r.Trials[o].Attempts[0][0].Bounds)
}

func (r *Retry) ctxSleep() *Fault {
	deaf := func(w Wait) bool { return !w.Wakes && w.Most > 0 }
	f := r.fault(CtxSleep, func(o Outcome) bool { return r.hasContext(o) && slices.ContainsFunc(r.Waits(o), deaf) })
	if f != nil {
		f.Waits = slices.DeleteFunc(f.Waits, func(w Wait) bool { return !deaf(w) })
	}
	return f
}

func (r *Retry) timeBudget() *Fault {
	if r.Library != nil && r.Library.Name == library.Kit {
		return nil // its limit on an attempt is a backstop, which the caller's deadline may well undercut
	}
	var attempt sim.Deadline
	var overall float64
	f := r.fault(TimeBudget, func(o Outcome) bool {
		if o != sim.TimedOut && r.Op.Kind == sim.HTTP {
			return false
		}
		attempt, overall = r.Limits(o)
		return !math.IsInf(attempt.After, 0) && attempt.After >= overall
	})
	if f != nil {
		f.Attempt, f.Overall = attempt, overall
	}
	return f
}

// Limits returns the time limit on one attempt and that on the whole retry. Each is +Inf if it is not known.
func (r *Retry) Limits(o Outcome) (attempt sim.Deadline, overall float64) {
	t := r.Trials[o]
	attempt.After, overall = math.Inf(1), math.Inf(1)
	if t.Patience > 0 {
		overall = t.Patience
	}
	known := true
	for _, d := range slices.Concat(t.Attempts[0][0].Deadlines, r.Context.Deadlines) {
		switch {
		case d.Epoch < t.Began:
			overall = min(overall, d.After)
		case math.IsInf(d.After, 0):
			known = false
		case d.After < attempt.After:
			attempt = d
		}
	}
	if !known {
		attempt.After = math.Inf(1)
	}
	return attempt, overall
}

// sharedKey returns the fault of a loop that sends different requests under one key, given its trial on success.
func sharedKey(loop *sim.Loop, op sim.Op, success *sim.Trial) *Fault {
	next := goingOn(success)
	if len(next) == 0 || repeatsRequest(success) {
		return nil
	}
	first := success.Attempts[0][0]
	k := first.Key
	if k == nil || !k.Sure || k.Hidden && k.Drawn == nil || !first.Writes() ||
		!every(next, func(a sim.Attempt) bool { return a.Key != nil && a.Key.ID == k.ID && a.Key.Epoch == k.Epoch }) {
		return nil
	}
	return &Fault{Kind: KeyReuse, Op: op, Request: first.Request, Loop: loop.Site}
}
