package bodyleak

import (
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
)

// A leak is a response that is still open when the attempt after it is over.
type leak struct {
	// Call is the call that yields the response, in the last function to be given it.
	Call *engine.Site
	// Deferred says that the end of the whole retry closes it.
	Deferred bool
}

// findLeak runs two attempts under an outcome, and returns the first response if some path leaves it open.
// It also reports whether all the code that matters was read.
func findLeak(r *retry.Retry, o known.Outcome) (found *leak, complete bool) {
	t := &retry.BodyTracker{FirstOnly: true}
	open := func(st *engine.State) bool { return retry.BodyOf(st).HoldsConnection() }
	complete = t.Run(r, o, t, func(start []*engine.State) {
		afterFirst, _ := t.Turn(start)
		if !slices.ContainsFunc(afterFirst, open) {
			return
		}

		// The second attempt may begin by closing the first response, so it is run too.
		afterSecond, exits := t.Turn(afterFirst)
		if t.Cancelled {
			return
		}
		for _, e := range exits {
			afterSecond = append(afterSecond, e.State)
		}
		for _, st := range afterSecond {
			if !open(st) || retry.HistoryOf(st).Tries < 2 {
				continue
			}
			// A path that never closes the response outweighs one that closes it late.
			if found == nil || found.Deferred {
				body := retry.BodyOf(st)
				holder := max(body.Holder, r.Cycle().Frame.Depth)
				found = &leak{Call: t.Sent.Path()[holder], Deferred: body.Fate == known.Deferred}
			}
		}
	})
	return found, complete
}

// capped reports whether anything but a deadline or a signal may end the retry, under an outcome.
func capped(r *retry.Retry, o known.Outcome) bool {
	endings, _ := r.ExitReasons(o)
	return endings&retry.ByCount != 0
}
