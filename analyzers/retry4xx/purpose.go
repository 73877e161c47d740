package retry4xx

import (
	"slices"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/rewrite/cycle"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
)

// blindly returns the statuses of a fault that the code retries without having named them.
func blindly(f *finding.Fault) []known.Outcome {
	return slices.DeleteFunc(slices.Clone(f.Outcomes), func(o known.Outcome) bool { return f.Retry.Trials[o].Singled || f.Retry.Trials[o].Listed })
}

// spares reports whether no fix is safe. Those that there are test a status of HTTP, or a code of gRPC.
func spares(b *edit.Builder, f *finding.Fault) bool {
	testable := f.Op.Transport == known.HTTP || f.Op.Transport == known.GRPC && f.Retry.Library != nil
	return !testable || !retry.Every(f.Outcomes, f.Retry.Surely) || onPurpose(b, f)
}

// onPurpose reports whether the code names each status that it retries, other than in a bare
// table. Only its author knows whether that is a mistake.
func onPurpose(b *edit.Builder, f *finding.Fault) bool {
	return len(blindly(f)) == 0 && unlist(b.Afresh(), f) == nil
}

// unintended returns a fault without the statuses for which the cycle has a way round of their own.
func unintended(c *cycle.Cycle, f *finding.Fault) *finding.Fault {
	common := c.Rounds(c.Under(blindly(f)...))
	narrowed := *f
	narrowed.Outcomes = slices.DeleteFunc(slices.Clone(f.Outcomes), func(o known.Outcome) bool {
		return slices.ContainsFunc(c.Rounds(c.Under(o)), func(p edit.Point) bool { return !slices.Contains(common, p) })
	})
	return &narrowed
}
