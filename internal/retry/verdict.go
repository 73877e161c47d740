package retry

import (
	"fmt"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/known/guess"
)

// A Verdict answers a question about the code, and says why.
type Verdict struct {
	Answer engine.Answer
	Reason string       // a clause in lower case
	Where  *engine.Site // the place that decides; may be nil
	Guess  *guess.Guess // the guess that decides; nil if the code does
}

// Yes returns a verdict that something is so.
func Yes(reason string, where *engine.Site) Verdict {
	return Verdict{Answer: engine.Yes, Reason: reason, Where: where}
}

// No returns a verdict that it is not.
func No(reason string, where *engine.Site) Verdict {
	return Verdict{Answer: engine.No, Reason: reason, Where: where}
}

// Unknown returns a verdict that the code does not show.
func Unknown(reason string, where *engine.Site) Verdict {
	return Verdict{Answer: engine.Maybe, Reason: reason, Where: where}
}

// By returns the verdict as one that a guess decides.
func (v Verdict) By(g *guess.Guess) Verdict {
	v.Guess = g
	return v
}

// String gives the reason, with its place and its guess.
func (v Verdict) String() string {
	text := v.Reason
	if v.Where != nil && v.Where.Source.Line != 0 {
		text += fmt.Sprintf(" (%s)", v.Where)
	}
	if v.Guess != nil {
		text += ", by the guess " + v.Guess.ID
	}
	return text
}

// Every reports whether a test holds for all the items.
func Every[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}
