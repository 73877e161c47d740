package retry

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/known"
)

// A Trace is the way that a trial took through the package being analysed. Fixes are placed by it.
type Trace struct {
	// Branches is by the position of each condition that was tested: that of its operator, or of its opening bracket.
	Branches map[token.Pos]Sides
	// Statuses are those that the reply's was compared with.
	Statuses []int
}

// Sides tells how a condition can come out.
type Sides struct{ True, False bool }

// Trace returns the way that the retry takes under an outcome. Nothing is known of one that was not tried.
func (r *Retry) Trace(o known.Outcome) Trace {
	t := r.Trials[o]
	if o.Class == known.Success {
		t = r.Success
	}
	if t == nil {
		return Trace{}
	}
	return Trace{t.branches, t.Statuses}
}
