package ctxsleep

import (
	"math"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/known"
)

// stuck is the shortest wait that holds up a shutdown, or outlasts the usual deadline of a request.
const stuck = float64(5 * time.Second)

// mild reports whether no wait that ignores the context is shown to be long.
func mild(f *finding.Fault) bool {
	long := func(ns float64) bool { return ns >= stuck && !math.IsInf(ns, 1) }
	if slices.ContainsFunc(f.Waits, func(w known.Wait) bool { return long(w.Most) }) {
		return false
	}
	return !long(f.Retry.Count(f.Outcomes[0]).Longest) // the waits may grow
}
