package retrymap

import (
	"cmp"
	"encoding/json"
	"math"
	"strconv"
	"time"

	"github.com/retrylint/retrylint/internal/report/printable"
)

// A figure is a count, or a time in nanoseconds. Its two special values spread
// through sums and products: what has an unlimited part is unlimited, and else
// what has an unknown part is unknown.
type figure struct {
	certainty certainty
	value     float64
	formula   string // what the code shows of one that is unknown, if anything
}

type certainty uint8

const (
	isKnown certainty = iota
	isUnknown
	isUnlimited
)

var (
	unknown   = figure{certainty: isUnknown}   // the code does not show it
	unlimited = figure{certainty: isUnlimited} // the code shows that nothing limits it
)

// seen converts a number of the model's, where +Inf means that no limit was seen.
func seen(value float64) figure {
	if math.IsInf(value, 0) || math.IsNaN(value) {
		return unknown
	}
	return figure{value: value}
}

func (f figure) known() bool { return f.certainty == isKnown }

func (f figure) plus(g figure) figure  { return f.combine(g, f.value+g.value) }
func (f figure) times(g figure) figure { return f.combine(g, f.value*g.value) }
func (f figure) max(g figure) figure   { return f.combine(g, max(f.value, g.value)) }

func (f figure) combine(g figure, value float64) figure {
	if f.known() && g.known() {
		return seen(value)
	}
	return figure{certainty: max(f.certainty, g.certainty)}
}

// or puts a formula in the place of an unknown figure.
func (f figure) or(formula string) figure {
	if f.certainty == isUnknown {
		f.formula = printable.Line(formula)
	}
	return f
}

// worse returns the greater of two figures. Of two formulas it takes the longer, which is the product of more counts.
func (f figure) worse(g figure) figure {
	switch {
	case f == unknown || g == unknown:
		return f.max(g)
	case len(g.formula) > len(f.formula):
		return f.max(g).or(g.formula)
	}
	return f.max(g).or(f.formula)
}

// atMost applies a limit, if that is known.
func (f figure) atMost(limit figure) figure {
	if limit.known() && (!f.known() || f.value > limit.value) {
		return limit
	}
	return f
}

// rank orders figures by the harm that they show, so unknown ones are lowest.
func (f figure) rank() float64 {
	switch {
	case f == unlimited:
		return math.Inf(1)
	case f == unknown:
		return -2
	case f.formula != "":
		return -1
	}
	return f.value
}

func (f figure) String() string {
	switch f.certainty {
	case isUnlimited:
		return "unlimited"
	case isUnknown:
		return cmp.Or(f.formula, "unknown")
	}
	return strconv.FormatFloat(f.value, 'f', -1, 64)
}

// MarshalJSON writes a number, "unknown" or "unlimited".
func (f figure) MarshalJSON() ([]byte, error) {
	if f.known() {
		return json.Marshal(f.value)
	}
	f.formula = "" // it has a field of its own
	return json.Marshal(f.String())
}

// A span is a figure that is a time.
type span struct{ figure }

// rounded drops the last nanosecond that a random wait cannot reach, and other noise.
func (s span) rounded() float64 {
	unit := float64(time.Millisecond)
	if s.value < unit {
		return s.value
	}
	return math.Round(s.value/unit) * unit
}

func (s span) String() string {
	switch {
	case !s.known():
		return s.figure.String()
	case s.value >= math.MaxInt64:
		return "centuries"
	}
	return time.Duration(s.rounded()).String()
}

// MarshalJSON writes seconds, "unknown" or "unlimited".
func (s span) MarshalJSON() ([]byte, error) {
	s.value = s.rounded() / float64(time.Second)
	return s.figure.MarshalJSON()
}
