package retry4xx

import (
	"math"
	"time"

	"github.com/retrylint/retrylint/internal/finding"
)

// stuck is how long a hopeless request must be retried for its caller to count as stuck.
const stuck = float64(time.Minute)

// mild reports whether the retry ends, and is not shown to take long over that.
func mild(f *finding.Fault) bool {
	if f.Endless() {
		return false
	}
	o := f.Outcomes[0]
	waited := f.Retry.Count(o).Waited
	if math.IsInf(waited, 1) {
		waited = f.Retry.Trials[o].Patience // no count ends it, but a time limit may
	}
	return waited < stuck
}
