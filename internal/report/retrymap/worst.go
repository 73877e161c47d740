package retrymap

import (
	"slices"

	"github.com/retrylint/retrylint/internal/known"
)

// worst returns the most requests and the longest time that one failure can cost, if it persists.
// The retry's own count has the inner retries in it, but only for the failures that it retries too.
func (v *view) worst() (requests, time figure) {
	requests, waited := counted(v.tallied, v.Worst.Requests), waitedBy(v.tallied)
	for _, w := range v.inner {
		requests, waited = requests.max(counted(w.tallied, w.Worst.Requests)), waited.max(waitedBy(w.tallied))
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
	return requests, time
}

// waitedBy returns the sum of a retry's waits.
func waitedBy(r *tallied) figure {
	waited := counted(r, r.Worst.Waited)
	switch {
	case anyWait(r, parks):
		return unlimited
	case anyWait(r, func(w known.Wait) bool { return w.Uncapped }),
		slices.ContainsFunc(r.Outcomes, func(o known.Outcome) bool { return waitsUnseen(r, o) }):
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
	req := r.Request
	outOfSight := r.Op.Kind != known.Exchange || req.Callers || req.Hidden || req.Guarded || req.CallersClient
	mayBound := func(d known.Deadline) bool { return !overall(r, d) || !deadline.known() }
	if !timeout.known() && !outOfSight && !slices.ContainsFunc(req.Deadlines, mayBound) {
		timeout = unlimited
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
