package worstcase

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

// A guard tells when a value is given to a setting.
type guard uint8

const (
	always  guard = iota // or under a condition that says nothing of the setting
	ifUnset              // if n <= 0 { n = 3 }
	ifLarge              // if n > 10 { n = 10 }
)

// guardOf returns the guard of a block.
func guardOf(fn *engine.Code, block int) guard {
	preds := fn.Blocks[block].Preds
	if len(preds) == 0 {
		return always
	}
	before := fn.Blocks[preds[0]]
	end := before.Instrs[len(before.Instrs)-1]
	if end.Op != ir.If {
		return always
	}
	cond := fn.Def(end.Args[0])
	if cond.Op != ir.Binary || !cond.Type.Kind.Numeric() {
		return always
	}
	holds := before.Succs[0] == block
	above := cond.Token == token.GTR || cond.Token == token.GEQ
	below := cond.Token == token.LSS || cond.Token == token.LEQ
	nearZero := cond.Args[1] < 0 && fn.Consts[^cond.Args[1]].Num <= 1
	switch {
	case nearZero && (holds && (below || cond.Token == token.EQL) || !holds && (above || cond.Token == token.NEQ)):
		return ifUnset
	case !nearZero && holds && above:
		return ifLarge
	case !nearZero && holds && below:
		return ifUnset // a floor
	}
	return always
}

// alternatives are the values that a setting may be given.
type alternatives struct {
	names    []string
	values   [ifLarge + 1][]float64 // by guard
	counting bool
}

func (a *alternatives) add(o origin, when guard) {
	a.counting = a.counting || o.running
	if o.hasValue {
		a.values[when] = append(a.values[when], o.value)
	}
	for _, name := range o.names {
		if when != ifLarge && !slices.Contains(a.names, name) {
			a.names = append(a.names, name)
		}
	}
}

// origin returns that of the setting. Of several defaults, the largest makes for the worst case. A ceiling is no default.
func (a *alternatives) origin() origin {
	o := origin{names: a.names, running: a.counting}
	for _, values := range [][]float64{a.values[always], a.values[ifUnset]} {
		if len(values) > 0 && o.value == 0 {
			o.value, o.hasValue = slices.Max(values), true
		}
	}
	return o
}
