package runawaywait

import (
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
)

// A test is one side of a comparison, turn by turn.
type test struct {
	progression
	below int // the last turn in which the other side was no less
}

// Tested reports whether the code compares something that multiplies with a number that it has yet to pass at a result of the series.
func (g *growth) Tested(result int) bool {
	return slices.ContainsFunc(g.tests, func(t *test) bool { return multiplies(t.Results) && t.below >= g.Series.first+result })
}

// A progression is the results of one instruction, turn by turn.
type progression struct {
	Site    *engine.Site
	Results []float64
	// Exponents are those of a shift or a power. It is nil for other arithmetic.
	Exponents []float64

	first int  // the turn of the first result, from 0
	feeds bool // each result is an operand of the next
}

// put makes a number the result of a turn, in place of any earlier one.
func (s *progression) put(turn int, n float64) {
	s.Results = append(s.Results[:min(len(s.Results), turn-s.first)], n)
}

// Turn returns the index of the result that goes into a wait, given by its number, or of the nearest that there is.
func (s *progression) Turn(wait int) int { return max(0, min(wait-1-s.first, len(s.Results)-1)) }

// minSeries is how many numbers it takes to tell a factor from a step.
const minSeries = 3

// multiplies reports whether some numbers grow by a factor. A linear or a square series slows down.
func multiplies(xs []float64) bool {
	xs = slices.DeleteFunc(slices.Clone(xs), func(x float64) bool { return !(x > 0) })
	n := len(xs)
	if n < minSeries {
		return false
	}
	gain := func(i int) float64 { return xs[i+1]/xs[i] - 1 }
	return gain(n-2) >= 0.04 && gain(n-2) >= 0.7*gain((n-2)/2)
}
