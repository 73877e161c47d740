package fixeddelay

import (
	"slices"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/known"
)

// mild reports whether the retry waits, and ends. Then it only lacks jitter.
func mild(f *finding.Fault) bool {
	waits := slices.ContainsFunc(f.Waits, func(w known.Wait) bool { return w.Most > 0 })
	return waits && !f.Endless()
}
