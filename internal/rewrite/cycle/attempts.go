package cycle

import (
	"slices"

	"github.com/retrylint/retrylint/internal/model"
)

// Attempts returns a round number of attempts that lasts about as long as [model.Patience].
func Attempts(f *model.Fault) int {
	fit := f.Fit
	switch {
	case !slices.ContainsFunc(f.Outcomes, func(o model.Outcome) bool { return !f.Retry.Mends(o) }):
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
