package retrymap

import (
	"math"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/worstcase"
)

// worst returns the most requests and the longest time that one failure can cost, if it persists.
// The retry's own count has the inner retries in it, but only for the failures that it retries too.
func (v *view) worst() (requests, time figure) {
	requests, waited := v.requests(), waitedBy(v.tallied)
	for _, w := range v.inner {
		if requests.formula == "" || w.requests() == unlimited {
			requests = requests.worse(w.requests())
		}
		waited = waited.max(waitedBy(w.tallied))
	}
	timeout, deadline := limitsOf(v.tallied)
	sending := requests.times(timeout)
	if slices.ContainsFunc(v.Request.Deadlines, func(d known.Deadline) bool { return overall(v.tallied, d) }) {
		sending = sending.atMost(deadline)
	}
	time = sending.plus(waited)
	if sending != unlimited && heedsDeadline(v.tallied) {
		time = time.atMost(deadline)
	}
	return requests, time.or(v.timeFormula(requests, timeout))
}

// timeFormula spells the longest time where the count is a formula, and the timeout is known.
func (v *view) timeFormula(requests, timeout figure) string {
	count := v.Formulas.Requests
	if count == nil || requests.formula != count.String() || timeout == unknown || timeout == unlimited {
		return ""
	}
	text := count.Term() + "×" + span{timeout}.String()
	switch each := v.Formulas.Waited; {
	case each != nil && len(v.inner) == 0:
		return text + " + " + each.Unscaled().Term() + "×" + span{seen(each.Scale)}.String()
	case len(v.inner) == 0 && waitOf(v.tallied).String() == "none":
		return text
	}
	return text + " + waits"
}

func (r *tallied) attempts() figure { return r.count(r.Attempts, r.Formulas.Attempts) }

// requests returns the retry's own count of them.
func (v *view) requests() figure {
	requests := v.count(v.Requests, v.Formulas.Requests)
	if requests.certainty != isUnknown || v.Formulas.Requests != nil {
		return requests
	}
	// A run does not count all the turns of a long loop further in.
	each := seen(1)
	for _, w := range v.callees() {
		each = each.worse(w.requests())
	}
	attempts := v.attempts()
	switch {
	case len(v.inner) == 0 && math.IsInf(v.Attempts, 1) && v.Formulas.Attempts == nil:
		return attempts
	case len(v.inner) == 0:
		return requests
	case attempts == unknown || each == unknown:
		return attempts.times(each)
	}
	return attempts.times(each).or(operand(attempts) + "×" + operand(each))
}

// operand spells a figure that is to be multiplied.
func operand(f figure) string {
	if strings.ContainsAny(f.formula, "+- ") {
		return "(" + f.formula + ")"
	}
	return f.String()
}

// count converts one of a retry's counts. Where no count ends the retry, it says what does.
func (r *tallied) count(n float64, formula *worstcase.Formula) figure {
	f := counted(r, n)
	_, deadline := limitsOf(r)
	switch {
	case formula != nil:
		return f.or(formula.String())
	case !math.IsInf(r.Attempts, 1):
		return f
	case deadline.known() && heedsDeadline(r):
		return f.or("for " + span{deadline}.String())
	case r.Formulas.Deadline != nil:
		return f.or("for " + r.Formulas.Deadline.Name())
	case retry.Every(r.Outcomes, r.onlyASignalEnds):
		return f.or("until cancelled")
	}
	return f
}

func (r *tallied) onlyASignalEnds(o known.Outcome) bool {
	reasons, _ := r.ExitReasons(o)
	return reasons == retry.BySignal
}

// counted converts a number that grows with each attempt.
func counted(r *tallied, n float64) figure {
	if slices.ContainsFunc(r.Outcomes, func(o known.Outcome) bool { return r.Trials[o].Endless }) {
		return unlimited
	}
	return seen(n)
}

// waitedBy returns the sum of a retry's waits.
func waitedBy(r *tallied) figure {
	waited := counted(r, r.Waited)
	switch {
	case r.AnyWait(parks):
		return unlimited
	case r.AnyWait(func(w known.Wait) bool { return w.Uncapped }),
		slices.ContainsFunc(r.Outcomes, r.waitsUnseen):
		return waited.plus(unknown)
	}
	return waited
}

// parks reports whether a reply can make a wait as long as it likes.
func parks(w known.Wait) bool { return w.Uncapped && !w.Wakes }

// limitsOf returns the time limit on one attempt, and that on the whole retry.
func limitsOf(r *tallied) (timeout, deadline figure) {
	attempt, all := r.Limits(r.Outcomes[0])
	timeout, deadline = seen(attempt.After), seen(all)
	spansAll := func(d known.Deadline) bool { return overall(r, d) && deadline.known() }
	if !timeout.known() && hangs(r.Retry, spansAll) {
		timeout = unlimited
	}
	if s := r.Formulas.Timeout; s != nil {
		timeout = timeout.or(s.Name())
	}
	return timeout, deadline
}

// overall reports whether a deadline was set before the first attempt, and so spans them all.
func overall(r *tallied, d known.Deadline) bool { return d.Epoch < r.Trials[r.Outcomes[0]].Began }

// heedsDeadline reports whether a retry stops when its time is up, whatever the failure.
func heedsDeadline(r *tallied) bool {
	return !slices.ContainsFunc(r.Outcomes, func(o known.Outcome) bool {
		t, waits := r.Trials[o], r.Waits(o)
		wakes := len(waits) > 0 && !slices.ContainsFunc(waits, func(w known.Wait) bool { return !w.Wakes })
		return t.Endless || slices.ContainsFunc(waits, parks) || t.Patience == 0 && !wakes
	})
}
