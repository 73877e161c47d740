package model

import (
	"slices"

	"github.com/retrylint/retrylint/internal/sim"
)

// Single reports whether one run of the cycle serves one operation, so that its attempts may
// share a key. That is not so if it goes on to the next page or item, or alters the request.
func (r *Retry) Single() bool {
	steady := func(t *sim.Trial) bool {
		return every(slices.Concat(t.Attempts...), func(a sim.Attempt) bool {
			return slices.ContainsFunc(t.Attempts[0], func(first sim.Attempt) bool { return first.Target == a.Target })
		})
	}
	return len(goingOn(r.success)) == 0 && steady(r.success) && every(r.Outcomes, func(o Outcome) bool { return steady(r.Trials[o]) })
}
