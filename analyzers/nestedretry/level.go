package nestedretry

import (
	"math"

	"github.com/retrylint/retrylint/internal/finding"
)

// storm is the fewest requests for one call that multiply a server's load by an order of magnitude.
const storm = 10

// mild reports whether the retry ends, and the product of the counts is not shown to be large.
func mild(f *finding.Fault) bool {
	requests := estimate(f).Requests
	return !f.Endless() && (requests < storm || math.IsInf(requests, 1))
}
