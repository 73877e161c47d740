package sim

import (
	"go/token"
	"math"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"
)

// arithmetic applies a binary operator to numbers.
func arithmetic(op token.Token, k ir.Kind, a, b *value) *value {
	if a.kind == constant && b.kind == constant {
		if n, ok := compute(op, k, a.num, b.num); ok {
			return number(n).tainted(a.taint | b.taint)
		}
	}
	if op == token.MUL && (a.isZero() || b.isZero()) {
		return zero
	}
	if (op == token.ADD || op == token.SUB) && b.isZero() {
		return a.tainted(b.taint)
	}
	result := derive(op.String(), a, b)
	switch op {
	case token.ADD, token.MUL, token.SHL:
		if n, ok := compute(op, k, a.most(), b.most()); ok {
			return result.atMost(n)
		}
	case token.QUO, token.SHR:
		if n, ok := compute(op, k, a.most(), b.num); ok && b.kind == constant {
			return result.atMost(n)
		}
	case token.SUB:
		if b.kind == constant {
			return result.atMost(a.most() - b.num)
		}
		return result.atMost(a.most())
	case token.REM, token.AND:
		return result.atMost(b.most())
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

// extreme is min or max. Of two constants it returns the one itself, so that provenance follows it.
func extreme(least bool, a, b *value) *value {
	if a.kind == constant && b.kind == constant {
		if (a.num <= b.num) == least {
			return a
		}
		return b
	}
	if !least {
		return derive("max", a, b).atMost(max(a.most(), b.most()))
	}
	result := derive("min", a, b)
	result.taint &^= uncapped
	return result.atMost(min(a.most(), b.most()))
}

// concat joins two strings. What follows the name of a key is that key.
func (m *Machine) concat(site *Site, a, b *value) *value {
	if a.kind == constant && b.kind == constant {
		return text(a.str + b.str).tainted(a.taint | b.taint)
	}
	if a.isZero() {
		return b
	}
	if b.isZero() {
		return a
	}
	result := derive("+", a, b)
	if name, at := m.keyInText(a.text()); name != "" && at == len(a.text()) {
		result = derive("+", a)
		result.key = &key{name: name, value: b, set: site}
	}
	result.nonzero = a.isSet() == yes || b.isSet() == yes
	result.str = pattern(a.text() + b.text())
	return result
}

// maxPattern is the longest text with holes that is kept.
const maxPattern = 400

func pattern(s string) string {
	if len(s) > maxPattern {
		s = s[:maxPattern] + words.Hole
	}
	return strings.ReplaceAll(s, words.Hole+words.Hole, words.Hole)
}

func not(v *value) *value {
	if v.kind == constant {
		return boolean(v.isZero()).tainted(v.taint)
	}
	if set := v.isSet(); set != maybe {
		return boolean(set == no)
	}
	return &value{id: ^v.id, taint: v.taint, capped: v.capped, num: v.num}
}

// condition turns a verdict into a boolean; for maybe, into an unknown derived from the values.
func condition(v verdict, how string, from ...*value) *value {
	if v == maybe {
		return derive(how, from...)
	}
	return boolean(v == yes)
}

// compare applies a comparison operator. Each is reduced to == or <, so that a
// condition and its opposite are recognised as such.
func compare(op token.Token, k ir.Kind, a, b *value) *value {
	switch op {
	case token.NEQ:
		return not(compare(token.EQL, k, a, b))
	case token.GTR:
		return compare(token.LSS, k, b, a)
	case token.GEQ:
		return not(compare(token.LSS, k, a, b))
	case token.LEQ:
		return not(compare(token.LSS, k, b, a))
	}
	if op == token.EQL && a.kind == choice && a.id == b.id && !k.Numeric() && !a.has(volatile) {
		return truth // one setting, read twice
	}
	judge := equal
	if op == token.LSS {
		judge = less
	}
	cond := condition(a.agreed(func(a *value) verdict {
		return b.agreed(func(b *value) verdict { return judge(a, b) })
	}), op.String(), a, b)
	if cond.kind != constant && k.Numeric() {
		if op == token.EQL && a.has(reply) && b.kind == constant {
			cond.id, cond.taint = cond.id>>1, cond.taint|rare // fork reads from the top bit which side is the rare one
		}
		return limitTest(cond, a, b)
	}
	return cond
}

// limitTest marks a comparison of numbers or times. One with the clock is capped by the time limit.
func limitTest(cond, a, b *value) *value {
	cond.taint |= limit
	span := min(a.most(), b.most())
	if cond.has(remaining) {
		span = max(a.most(), b.most()) // the other is a margin
	}
	// A smaller number is in seconds or the like, or is no time limit at all.
	if cond.has(clock) && span >= float64(10*time.Millisecond) {
		return cond.atMost(span)
	}
	return cond
}

func less(a, b *value) verdict {
	if a.kind == constant && b.kind == constant {
		return verdictOf(a.num < b.num || a.str < b.str)
	}
	if a.kind == constant && b.has(random) && b.most() < a.num {
		return no
	}
	return maybe
}

func equal(a, b *value) verdict {
	x, y := a.isSet(), b.isSet()
	switch {
	case x == no && y != maybe, y == no && x != maybe:
		return verdictOf(x == y)
	case a.typ != b.typ && a.typ != "" && b.typ != "":
		return no
	case a.id == b.id && !a.has(volatile):
		return yes
	case definite(a) && definite(b):
		return no
	}
	return maybe
}

// definite reports whether a value differs from every definite value with another id.
func definite(v *value) bool {
	return v.kind == constant || v.kind == thing || v.kind == pointer && v.base == nil
}
