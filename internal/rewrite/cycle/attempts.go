package cycle

import (
	"slices"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/settings"
)

// Attempts returns the cap that the user has set, or else a round number of attempts that lasts about as long as [retry.Patience].
func Attempts(b *edit.Builder, f *finding.Fault) int {
	if set := settings.Of(b.Pass).Attempts; set > 0 {
		return set
	}
	fit := f.Retry.Fit(f.Outcomes[0])
	switch {
	case !slices.ContainsFunc(f.Outcomes, func(o known.Outcome) bool { return !f.Retry.Repairs(o) }):
		fit = 0 // it logs in again each time, and too much of that locks an account
	case fit == 0:
		fit = 100
	}
	for _, n := range []int{10, 15, 20, 30, 50, 100, 200} {
		if float64(n) >= fit {
			return n
		}
	}
	return 300
}
