package engine

import (
	"go/token"
	"math"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/ir"
)

// Arithmetic applies a binary operator to numbers.
func Arithmetic(op token.Token, k ir.Kind, a, b *Value) *Value {
	if a.Kind == Constant && b.Kind == Constant {
		if n, ok := compute(op, k, a.Num, b.Num); ok {
			return Number(n).After(a, b)
		}
	}
	if op == token.MUL && (a.IsZero() || b.IsZero()) {
		return Zero
	}
	if (op == token.ADD || op == token.SUB) && b.IsZero() {
		return a.After(b)
	}
	result := Derive(op.String(), a, b)
	switch op {
	case token.ADD, token.MUL, token.SHL:
		if n, ok := compute(op, k, a.Most(), b.Most()); ok {
			return result.AtMost(n)
		}
	case token.QUO, token.SHR:
		if n, ok := compute(op, k, a.Most(), b.Num); ok && b.Kind == Constant {
			return result.AtMost(n)
		}
	case token.SUB:
		if b.Kind == Constant {
			return result.AtMost(a.Most() - b.Num)
		}
		return result.AtMost(a.Most())
	case token.REM, token.AND:
		return result.AtMost(b.Most())
	}
	return result
}

func compute(op token.Token, k ir.Kind, a, b float64) (n float64, ok bool) {
	switch op {
	case token.ADD:
		n = a + b
	case token.SUB:
		n = a - b
	case token.MUL:
		n = a * b
	case token.QUO:
		n = a / b
	case token.REM:
		n = math.Mod(a, b)
	case token.SHL:
		n = a * math.Exp2(b)
	case token.SHR:
		n = a / math.Exp2(b)
	case token.AND:
		n = float64(int64(a) & int64(b))
	case token.OR:
		n = float64(int64(a) | int64(b))
	default:
		return 0, false
	}
	if k != ir.Float {
		n = math.Trunc(n)
	}
	return n + 0, !math.IsNaN(n) && !math.IsInf(n, 0) // adding zero turns -0 into 0
}

// Extreme is min or max. Of two constants it returns the one itself, so that provenance follows it.
func Extreme(least bool, a, b *Value) *Value {
	if a.Kind == Constant && b.Kind == Constant {
		if (a.Num <= b.Num) == least {
			return a
		}
		return b
	}
	if !least {
		return Derive("max", a, b).AtMost(max(a.Most(), b.Most()))
	}
	result := Derive("min", a, b)
	result.Taint &^= Uncapped
	return result.AtMost(min(a.Most(), b.Most()))
}

// Concat joins two strings. What follows the name of a key is that key.
func (m *Machine) Concat(site *Site, a, b *Value) *Value {
	if a.Kind == Constant && b.Kind == Constant && len(a.Str)+len(b.Str) <= maxText {
		return Text(a.Str+b.Str).After(a, b)
	}
	if a.IsZero() {
		return b
	}
	if b.IsZero() {
		return a
	}
	result := Derive("+", a, b)
	if name, at := m.world.KeyInText(a.Text()); name != "" && at == len(a.Text()) {
		result = Derive("+", a)
		result.Key = &Key{Name: name, Value: b, Set: site}
	}
	result.NonZero = a.IsSet() == Yes || b.IsSet() == Yes
	result.Str = Pattern(sharedText(a.Alts()...) + sharedText(b.Alts()...))
	return result
}

// sharedText returns what the texts of some values begin with, and a hole for the rest:
// "/readyz" and "/readyz?deep=1" are both requests to one endpoint.
func sharedText(values ...*Value) string {
	shared := values[0].Text()
	for _, v := range values[1:] {
		if text := v.Text(); text != shared {
			// Only a query is known to leave what comes before it whole.
			path, _, _ := strings.Cut(strings.TrimSuffix(shared, Hole), "?")
			other, _, _ := strings.Cut(strings.TrimSuffix(text, Hole), "?")
			if path != other || !strings.Contains(path, "/") {
				return Hole
			}
			shared = path + "?" + Hole
		}
	}
	return shared
}

// maxText is the longest string that is kept whole, and maxPattern the longest one with holes. Paths, keys and the texts of errors are shorter.
const (
	maxText    = 4096
	maxPattern = 400
)

// Pattern returns a text with holes in its shortest form.
func Pattern(s string) string {
	if len(s) > maxPattern {
		s = s[:maxPattern] + Hole
	}
	return strings.ReplaceAll(s, Hole+Hole, Hole)
}

func not(v *Value) *Value {
	if v.Kind == Constant {
		return Boolean(v.IsZero()).Tainted(v.Taint)
	}
	if set := v.IsSet(); set != Maybe {
		return Boolean(set == No)
	}
	return &Value{ID: ^v.ID, Taint: v.Taint, Capped: v.Capped, Num: v.Num}
}

// Condition turns a verdict into a boolean; for maybe, into an unknown derived from the values.
func Condition(v Answer, how string, from ...*Value) *Value {
	if v == Maybe {
		return Derive(how, from...)
	}
	return Boolean(v == Yes)
}

// Compare applies a comparison operator. Each is reduced to == or <, so that a
// condition and its opposite are recognised as such.
func Compare(op token.Token, k ir.Kind, a, b *Value) *Value {
	switch op {
	case token.NEQ:
		return not(Compare(token.EQL, k, a, b))
	case token.GTR:
		return Compare(token.LSS, k, b, a)
	case token.GEQ:
		return not(Compare(token.LSS, k, a, b))
	case token.LEQ:
		return not(Compare(token.LSS, k, b, a))
	}
	if op == token.EQL && a.Kind == Choice && a.ID == b.ID && !k.Numeric() && !a.Has(Volatile) {
		return True // one setting, read twice
	}
	judge := Equal
	if op == token.LSS {
		judge = Less
	}
	cond := Condition(a.Agreed(func(a *Value) Answer {
		return b.Agreed(func(b *Value) Answer { return judge(a, b) })
	}), op.String(), a, b)
	if op == token.EQL && b.Kind == Constant && (k.Numeric() || b.Str != "") {
		cond = Seldom(cond)
	}
	if cond.Kind != Constant && k.Numeric() {
		return LimitTest(cond, a, b)
	}
	return cond
}

// Seldom marks a condition that is still being made as a test for one code out of many, if it is a test of the reply.
func Seldom(cond *Value) *Value {
	if cond.Kind != Constant && cond.Has(Reply) {
		cond.ID, cond.Taint = cond.ID>>1, cond.Taint|Rare // [FactOf] reads from the top bit which side is the rare one
	}
	return cond
}

// LimitTest marks a comparison of numbers or times. One with the clock is capped by the time limit.
func LimitTest(cond, a, b *Value) *Value {
	cond.Taint |= Limit
	span := min(a.Most(), b.Most())
	if cond.Has(Remaining) {
		span = max(a.Most(), b.Most()) // the other is a margin
	}
	// A smaller number is in seconds or the like, or is no time limit at all.
	if cond.Has(Clock) && span >= float64(10*time.Millisecond) {
		return cond.AtMost(span)
	}
	return cond
}

// Less tells whether one number or string is less than another.
func Less(a, b *Value) Answer {
	if a.Kind == Constant && b.Kind == Constant {
		return AnswerOf(a.Num < b.Num || a.Str < b.Str)
	}
	if a.Kind == Constant && b.Has(Random) && b.Most() < a.Num {
		return No
	}
	return Maybe
}

// Equal tells whether two values are equal. Neither may be a choice.
func Equal(a, b *Value) Answer {
	x, y := a.IsSet(), b.IsSet()
	switch {
	case x == No && y != Maybe, y == No && x != Maybe:
		return AnswerOf(x == y)
	case a.Type != b.Type && a.Type != "" && b.Type != "":
		return No
	case a.ID == b.ID && !a.Has(Volatile):
		return Yes
	case definite(a) && definite(b):
		return No
	}
	return Maybe
}

// definite reports whether a value differs from every definite value with another id.
func definite(v *Value) bool {
	return v.Kind == Constant || v.Kind == Thing || v.Kind == Pointer && v.Base == nil
}
