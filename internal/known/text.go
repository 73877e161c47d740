package known

import (
	"go/token"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"
)

// textTable holds the functions that make, parse and search strings, and those of math.
func textTable() table {
	return table{
		"fmt.Sprintf": plain(func(c call) *value { return c.format(c.Args[0], c.Args[1]) }),
		"fmt.Appendf": plain(func(c call) *value { return c.Concat(c.Site, c.Args[0], c.format(c.Args[1], c.Args[2])) }),
		"strconv.Itoa strconv.FormatInt": mapText(func(v *value) string {
			return strconv.FormatFloat(v.Num, 'f', -1, 64)
		}),
		"strings.ToUpper":   mapText(func(v *value) string { return strings.ToUpper(v.Str) }),
		"strings.ToLower":   mapText(func(v *value) string { return strings.ToLower(v.Str) }),
		"strings.TrimSpace": mapText(func(v *value) string { return strings.TrimSpace(v.Str) }),
		"net/http.StatusText": mapText(func(v *value) string {
			return http.StatusText(int(v.Num))
		}),
		"net/http.CanonicalHeaderKey net/textproto.CanonicalMIMEHeaderKey strings.TrimRight strings.TrimSuffix": plain(func(c call) *value {
			return c.Args[0] // near enough, for names and URLs
		}),
		"strings.Trim":       trim(strings.Trim),
		"strings.TrimLeft":   trim(strings.TrimLeft),
		"strings.TrimPrefix": trim(strings.TrimPrefix),
		"net.JoinHostPort": plain(func(c call) *value {
			return c.Concat(c.Site, c.Concat(c.Site, c.Args[0], engine.Text(":")), c.Args[1])
		}),
		"path.Join":        plain(func(c call) *value { return c.joinPath(engine.Zero, c.Args[0]) }),
		"net/url.JoinPath": plain(func(c call) *value { return engine.TupleOf(c.joinPath(c.Args[0], c.Args[1]), engine.Zero) }),

		"strings.Contains bytes.Contains": search(strings.Contains),
		"strings.HasPrefix":               search(strings.HasPrefix),
		"strings.HasSuffix":               search(strings.HasSuffix),
		"strings.EqualFold":               search(strings.EqualFold),

		"strconv.Atoi strconv.ParseInt strconv.ParseUint strconv.ParseFloat": parse(func(s string) (float64, error) {
			return strconv.ParseFloat(s, 64)
		}),
		"time.ParseDuration": parse(func(s string) (float64, error) {
			d, err := time.ParseDuration(s)
			return float64(d), err
		}),
		"net/http.ParseTime time.Parse": {run: func(c call) []*state {
			if s := c.Args[len(c.Args)-1]; s.Kind == engine.Constant && s.Has(server) {
				return c.Returns(engine.Zero, c.newError(engine.Text("bad date")))
			}
			return c.standardCall()
		}},

		"math.Min":                   plain(func(c call) *value { return engine.Extreme(true, c.Args[0], c.Args[1]) }),
		"math.Max":                   plain(func(c call) *value { return engine.Extreme(false, c.Args[0], c.Args[1]) }),
		"math.Pow":                   rising(func(x []float64) float64 { return math.Pow(x[0], x[1]) }),
		"math.Exp2":                  rising(func(x []float64) float64 { return math.Exp2(x[0]) }),
		"math.Log2":                  rising(func(x []float64) float64 { return math.Log2(x[0]) }),
		"math.Ceil":                  rising(func(x []float64) float64 { return math.Ceil(x[0]) }),
		"math.Floor math.Trunc":      rising(func(x []float64) float64 { return math.Floor(x[0]) }),
		"math.Round":                 rising(func(x []float64) float64 { return math.Round(x[0]) }),
		"time.Duration.Seconds":      inUnits(time.Second),
		"time.Duration.Milliseconds": inUnits(time.Millisecond),
		"time.Duration.Minutes":      inUnits(time.Minute),
		"time.Duration.Hours":        inUnits(time.Hour),
		"time.Duration.Nanoseconds":  rising(func(x []float64) float64 { return x[0] }),
		"time.Duration.Round math/big.NewInt math/big.Int.Int64": rising(func(x []float64) float64 { return x[0] }),
	}
}

// mapText makes a model of a function from a constant to a string.
func mapText(f func(*value) string) model {
	return plain(func(c call) *value {
		v := c.Args[0]
		if v.Kind == engine.Constant {
			return engine.Text(f(v)).After(v).Without(status)
		}
		result := engine.Derive(c.Name, v)
		result.Str = v.Text()
		return result
	})
}

// trim makes a model of a function that cuts the ends off a string. What is known of the rest stays known.
func trim(f func(s, cut string) string) model {
	return plain(func(c call) *value {
		s, cut := c.Args[0], c.Args[1]
		if s.Kind == engine.Constant && cut.Kind == engine.Constant {
			return engine.Text(f(s.Str, cut.Str)).After(s)
		}
		result := engine.Derive(c.Name, s, cut)
		result.Str = f(s.Text(), cut.Str)
		return result
	})
}

// rising makes a model of a numeric function that does not fall as its arguments grow.
func rising(f func([]float64) float64) model {
	return plain(func(c call) *value {
		result, exact := engine.Derive(c.Name, c.Args...), true
		most := make([]float64, len(c.Args))
		for i, arg := range c.Args {
			most[i], exact = arg.Most(), exact && arg.Kind == engine.Constant
		}
		if n := f(most); exact && !math.IsInf(n, 0) && !math.IsNaN(n) {
			return engine.Number(n).Tainted(result.Taint)
		}
		return result.AtMost(f(most))
	})
}

func inUnits(unit time.Duration) model {
	return plain(func(c call) *value {
		return engine.Arithmetic(token.QUO, ir.Float, c.Args[0], engine.Number(float64(unit)))
	})
}

func search(match func(s, what string) bool) model {
	return plain(func(c call) *value {
		in, what := c.Args[0], c.Args[1]
		c.stage().searched(in, what)
		v := in.Agreed(func(in *value) engine.Answer {
			switch {
			case what.Kind != engine.Constant:
				return engine.Maybe
			case c.mayBeOtherReset(in, what.Str):
				return engine.Maybe
			case in.Kind == engine.Constant:
				return engine.AnswerOf(match(in.Str, what.Str))
			case match(in.Text(), what.Str):
				return engine.Yes
			}
			return c.says(c.State, in, what)
		})
		return engine.Seldom(engine.Condition(v, c.Name, in, what))
	})
}

func parse(f func(string) (float64, error)) model {
	return plain(func(c call) *value {
		s := c.Args[0]
		if s.Kind != engine.Constant {
			n := engine.Derive(c.Name, s)
			if s.Has(engine.Reply) {
				return engine.TupleOf(n, n.Part("error"))
			}
			return engine.TupleOf(n, c.mayFail())
		}
		n, err := f(s.Str)
		if err != nil {
			return engine.TupleOf(engine.Zero.Tainted(s.Taint), c.newError(engine.Text("invalid syntax")))
		}
		return engine.TupleOf(engine.Number(n).Tainted(s.Taint), engine.Zero)
	})
}

func (c call) joinPath(base, list *value) *value {
	elems, ok := c.Elements(c.State, list)
	if !ok {
		elems = []*value{engine.Derive("elements", list)}
	}
	for _, elem := range elems {
		if !base.IsZero() && !strings.HasPrefix(elem.Text(), "/") {
			base = c.Concat(c.Site, base, engine.Text("/"))
		}
		base = c.Concat(c.Site, base, elem)
	}
	return base
}

var verb = regexp.MustCompile(`%[-+# 0-9.*\[\]]*[a-zA-Z%]`)

// format is Sprintf, as a series of concatenations.
func (c call) format(layout, list *value) *value {
	if layout.Kind != engine.Constant || strings.Contains(layout.Str, "%[") {
		return c.Digest(c.State, "format", layout, list)
	}
	spans := verb.FindAllStringIndex(layout.Str, -1)
	args, ok := c.Elements(c.State, list)
	if !ok {
		// Operands that cannot be told apart all stand for each, unless one of them changes.
		all := c.Digest(c.State, "operand", list)
		if all.Drawn != nil || all.Moved != nil && all.Moved.Carried {
			return c.Digest(c.State, "format", layout, list)
		}
		args = slices.Repeat([]*value{all}, len(spans))
	}
	result, at := engine.Zero, 0
	for _, span := range spans {
		result = c.Concat(c.Site, result, engine.Text(layout.Str[at:span[0]]))
		at = span[1]
		switch letter := layout.Str[at-1]; {
		case letter == '%':
			result = c.Concat(c.Site, result, engine.Text("%"))
		case len(args) > 0:
			result, args = c.Concat(c.Site, result, c.printed(args[0], letter)), args[1:]
		}
	}
	return c.Concat(c.Site, result, engine.Text(layout.Str[at:]))
}

// printed is a value as a verb prints it.
func (c call) printed(v *value, letter byte) *value {
	switch {
	case v.Kind == engine.Thing && v.Own(errorText) != nil:
		return v.Own(errorText)
	case v.Kind == engine.Constant && (v.Str != "" || v.Type == "string"):
		return engine.Text(v.Str).After(v)
	case v.Kind == engine.Constant && (letter == 'd' || !strings.Contains(v.Type, ".")):
		return engine.Text(strconv.FormatFloat(v.Num, 'f', -1, 64)).After(v).Without(status)
	case v.Kind == engine.Unknown:
		return v.Boxed("")
	}
	result := c.Digest(c.State, "print", v)
	result.Str, result.NonZero = words.Hole, result.Drawn != nil
	return result
}
