// Package remedy mends a fault with the means of the library in which it shows.
package remedy

import (
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/model"
)

// Fix returns the fix of a fault by a known library's own remedy.
// It returns nil if no such library is involved, or if no edit is safe.
func Fix(_ *analysis.Pass, _ *model.Result, _ *model.Fault) *analysis.SuggestedFix {
	return nil
}
