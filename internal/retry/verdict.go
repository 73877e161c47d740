package retry

import (
	"fmt"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
)

// A Verdict answers a question about the code, and says why.
type Verdict struct {
	Answer engine.Answer
	Reason string       // a clause in lower case
	Where  *engine.Site // the place that decides; may be nil
}

// Yes returns a verdict that something is so.
func Yes(reason string, where *engine.Site) Verdict { return Verdict{engine.Yes, reason, where} }

// No returns a verdict that it is not.
func No(reason string, where *engine.Site) Verdict { return Verdict{engine.No, reason, where} }

// Unknown returns a verdict that the code does not show.
func Unknown(reason string, where *engine.Site) Verdict { return Verdict{engine.Maybe, reason, where} }

// String gives the reason, with its place.
func (v Verdict) String() string {
	if v.Where == nil || v.Where.Source.Line == 0 {
		return v.Reason
	}
	return fmt.Sprintf("%s (%s)", v.Reason, v.Where)
}

// Every reports whether a test holds for all the items.
func Every[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}
