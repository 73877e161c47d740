package sim

import (
	"go/token"
	"math"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"
)

// textTable holds the functions that make, parse and search strings, and those of math.
func textTable() table {
	return table{
		"fmt.Sprintf": plain(func(c *call) *value { return c.format(c.args[0], c.args[1]) }),
		"fmt.Appendf": plain(func(c *call) *value { return c.concat(c.site, c.args[0], c.format(c.args[1], c.args[2])) }),
		"strconv.Itoa strconv.FormatInt": mapText(func(v *value) string {
			return strconv.FormatFloat(v.num, 'f', -1, 64)
		}),
		"strings.ToUpper":   mapText(func(v *value) string { return strings.ToUpper(v.str) }),
		"strings.ToLower":   mapText(func(v *value) string { return strings.ToLower(v.str) }),
		"strings.TrimSpace": mapText(func(v *value) string { return strings.TrimSpace(v.str) }),
		"net/http.StatusText": mapText(func(v *value) string {
			return http.StatusText(int(v.num))
		}),
		"net/http.CanonicalHeaderKey net/textproto.CanonicalMIMEHeaderKey strings.TrimRight strings.TrimSuffix": plain(func(c *call) *value {
			return c.args[0] // near enough, for names and URLs
		}),
		"net.JoinHostPort": plain(func(c *call) *value {
			return c.concat(c.site, c.concat(c.site, c.args[0], text(":")), c.args[1])
		}),
		"path.Join":        plain(func(c *call) *value { return c.joinPath(zero, c.args[0]) }),
		"net/url.JoinPath": plain(func(c *call) *value { return tupleOf(c.joinPath(c.args[0], c.args[1]), zero) }),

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
		"net/http.ParseTime time.Parse": {run: func(c *call) []*state {
			if s := c.args[len(c.args)-1]; s.kind == constant && s.has(server) {
				return c.returns(zero, c.newError(text("bad date")))
			}
			return c.standardCall()
		}},

		"math.Min":                   plain(func(c *call) *value { return extreme(true, c.args[0], c.args[1]) }),
		"math.Max":                   plain(func(c *call) *value { return extreme(false, c.args[0], c.args[1]) }),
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

// mapText makes a native of a function from a constant to a string.
func mapText(f func(*value) string) native {
	return plain(func(c *call) *value {
		v := c.args[0]
		if v.kind == constant {
			return text(f(v)).tainted(v.taint &^ status)
		}
		result := derive(c.name, v)
		result.str = v.text()
		return result
	})
}

// rising makes a native of a numeric function that does not fall as its arguments grow.
func rising(f func([]float64) float64) native {
	return plain(func(c *call) *value {
		result, exact := derive(c.name, c.args...), true
		most := make([]float64, len(c.args))
		for i, arg := range c.args {
			most[i], exact = arg.most(), exact && arg.kind == constant
		}
		if n := f(most); exact && !math.IsInf(n, 0) && !math.IsNaN(n) {
			return number(n).tainted(result.taint)
		}
		return result.atMost(f(most))
	})
}

func inUnits(unit time.Duration) native {
	return plain(func(c *call) *value { return arithmetic(token.QUO, ir.Float, c.args[0], number(float64(unit))) })
}

func search(match func(s, what string) bool) native {
	return plain(func(c *call) *value {
		in, what := c.args[0], c.args[1]
		c.run.trial.searched(in, what)
		v := in.agreed(func(in *value) verdict {
			switch {
			case what.kind != constant:
				return maybe
			case in.kind == constant:
				return verdictOf(match(in.str, what.str))
			case match(in.text(), what.str):
				return yes
			}
			return c.run.trial.says(c.st, in, what)
		})
		return condition(v, c.name, in, what)
	})
}

func parse(f func(string) (float64, error)) native {
	return plain(func(c *call) *value {
		s := c.args[0]
		if s.kind != constant {
			n := derive(c.name, s)
			if s.has(reply) {
				return tupleOf(n, n.part("error"))
			}
			return tupleOf(n, c.mayFail())
		}
		n, err := f(s.str)
		if err != nil {
			return tupleOf(zero.tainted(s.taint), c.newError(text("invalid syntax")))
		}
		return tupleOf(number(n).tainted(s.taint), zero)
	})
}

func (c *call) joinPath(base, list *value) *value {
	elems, ok := c.elements(c.st, list)
	if !ok {
		elems = []*value{derive("elements", list)}
	}
	for _, elem := range elems {
		if !base.isZero() && !strings.HasPrefix(elem.text(), "/") {
			base = c.concat(c.site, base, text("/"))
		}
		base = c.concat(c.site, base, elem)
	}
	return base
}

var verb = regexp.MustCompile(`%[-+# 0-9.*\[\]]*[a-zA-Z%]`)

// format is Sprintf, as a series of concatenations.
func (c *call) format(layout, list *value) *value {
	args, ok := c.elements(c.st, list)
	if !ok || layout.kind != constant || strings.Contains(layout.str, "%[") {
		return c.digest(c.st, "format", layout, list)
	}
	result, at := zero, 0
	for _, span := range verb.FindAllStringIndex(layout.str, -1) {
		result = c.concat(c.site, result, text(layout.str[at:span[0]]))
		at = span[1]
		switch letter := layout.str[at-1]; {
		case letter == '%':
			result = c.concat(c.site, result, text("%"))
		case len(args) > 0:
			result, args = c.concat(c.site, result, c.printed(args[0], letter)), args[1:]
		}
	}
	return c.concat(c.site, result, text(layout.str[at:]))
}

// printed is a value as a verb prints it.
func (c *call) printed(v *value, letter byte) *value {
	switch {
	case v.kind == thing && v.own(errorText) != nil:
		return v.own(errorText)
	case v.kind == constant && (v.str != "" || v.typ == "string"):
		return text(v.str).tainted(v.taint)
	case v.kind == constant && (letter == 'd' || !strings.Contains(v.typ, ".")):
		return text(strconv.FormatFloat(v.num, 'f', -1, 64)).tainted(v.taint &^ status)
	case v.kind == unknown:
		return v.boxed("")
	}
	result := c.digest(c.st, "print", v)
	result.str, result.nonzero = words.Hole, result.drawn != nil
	return result
}
