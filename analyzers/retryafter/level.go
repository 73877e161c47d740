package retryafter

import (
	"github.com/retrylint/retrylint/internal/finding"
)

// mild reports whether the retry only comes back too soon, a limited number of times.
func mild(f *finding.Fault) bool { return !uncapped(f) && !f.Endless() }
