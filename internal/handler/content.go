package handler

import (
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

// A gate may stop only the duplicates whose entry is in some state, such as "done". What an entry
// holds is not followed through the store. The constants that are written are compared with those that are tested.

// A test is what a duplicate's path takes its entry to hold, or not to hold.
type test struct {
	word  string // a constant, or the name of a flag
	holds bool
}

// maxTests is how many tests tell paths apart. A gate has few, and the code that replays a reply may have many.
const maxTests = 4

// unmet is a test that no mark is known to meet: one of its age, or for a zero value.
var unmet = test{holds: true}

// testOf returns what taking one side of an open branch assumes, if that is about a state.
func testOf(fr *engine.Frame, st *state, cond *ir.Instr, taken bool) (test, bool) {
	if fr.Operand(st, cond.Dst).Has(engine.Clock) {
		return unmet, true
	}
	if cond.Op == ir.Load {
		cond = fr.Def(cond.Args[0])
	}
	switch {
	case cond.Op == ir.Field, cond.Op == ir.FieldAddr:
		return test{ir.Last(cond.Name), taken}, true
	case cond.Op != ir.Binary:
		return test{holds: taken}, cond.Op != ir.Unary // a flag with no name
	case cond.Token != token.EQL && cond.Token != token.NEQ || cond.Type.Kind == ir.Error:
		return test{}, false
	}
	for _, op := range cond.Args {
		if v := fr.Operand(st, op); v.IsZero() {
			return unmet, true
		} else if v.Kind == engine.Constant {
			return test{wordOf(v), taken == (cond.Token == token.EQL)}, true
		}
	}
	return test{}, false
}

func wordOf(constant *value) string {
	if constant.Str != "" {
		return strings.ToLower(constant.Str)
	}
	return strconv.FormatFloat(constant.Num, 'f', -1, 64)
}

// contents returns the values that a write stores: its arguments, their elements and their fields.
func (d *delivery) contents(st *state, args ...*value) (all []engine.Field) {
	for _, v := range args {
		if elems, _ := d.m.Elements(st, v); len(elems) > 0 {
			all = append(all, d.contents(st, slices.DeleteFunc(elems, func(e *value) bool { return e.Kind == engine.Pointer })...)...)
		} else if v.Kind == engine.Pointer {
			v = d.m.Peek(st, v)
		}
		all = append(append(all, v.Fields...), engine.Field{Value: v})
	}
	return all
}

// wordsIn returns the constants among some contents, and the names of the fields that they set.
func wordsIn(contents []engine.Field) (words []string) {
	for _, f := range contents {
		if f.Value.Kind == engine.Constant && !f.Value.IsZero() {
			words = with(words, wordOf(f.Value))
			if f.Name != "" {
				words = with(words, ir.Last(f.Name))
			}
		}
	}
	return words
}

// lifetime returns how far off a time is that some contents hold, or 0.
func lifetime(contents []engine.Field) (ttl float64) {
	for _, f := range contents {
		if f.Value.Has(engine.Clock) && f.Value.Capped {
			ttl = max(ttl, f.Value.Num)
		}
	}
	return ttl
}

// Admits reports whether a duplicate that finds what a mark has written comes to some work all the same.
func (g *Gate) Admits(mark, work Event) bool {
	fails := func(t test) bool { return slices.Contains(mark.words, t.word) != t.holds }
	return slices.ContainsFunc(g.sought, func(word string) bool { return fails(test{word, true}) }) ||
		slices.ContainsFunc(g.duplicate.admitted[work.task], func(tests []test) bool { return !slices.ContainsFunc(tests, fails) })
}
