package handler

import (
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

// A gate may stop only those duplicates whose entry is in some state:
//
//	store.Set(key, "running")
//	...
//	if state == "done" { return } // a duplicate that finds "running" is let through
//
// What an entry holds is not followed through the store. Instead, the constants
// that the code writes are compared with those that a duplicate's path has tested.

// A test is what a duplicate's path takes its entry to hold, or not to hold.
type test struct {
	word  string // a constant, or the name of a flag
	holds bool
}

// maxTests is how many tests tell paths apart. A gate has few, and the code that replays a reply may have many.
const maxTests = 4

// unmet stands for a test that no new entry is known to pass: a test of its age, or for a zero value.
var unmet = test{holds: true}

// assume notes what a path takes its entry to hold, by taking one side of a branch.
func (s *story) assume(fr *engine.Frame, st *state, cond *ir.Instr, taken bool) {
	if t, ok := testOf(fr, st, cond, taken); ok && len(s.tests) < maxTests {
		s.tests = with(s.tests, t)
	}
}

// testOf returns what taking one side of a branch assumes, and whether that is about the state of an entry.
func testOf(fr *engine.Frame, st *state, cond *ir.Instr, taken bool) (test, bool) {
	if fr.Operand(st, cond.Dst).Has(engine.Clock) {
		return unmet, true
	}
	if cond.Op == ir.Load {
		cond = fr.Def(cond.Args[0])
	}
	switch {
	case cond.Op == ir.Field, cond.Op == ir.FieldAddr: // if entry.Done
		return test{ir.Last(cond.Name), taken}, true
	case cond.Op == ir.Unary, cond.Op == ir.Binary && cond.Type.Kind == ir.Error:
		return test{}, false
	case cond.Op != ir.Binary: // a flag with no name
		return test{holds: taken}, true
	case cond.Token != token.EQL && cond.Token != token.NEQ:
		return test{}, false
	}
	// if entry.State == "done"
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

// lifetime returns how far in the future the latest time among some contents lies, as with time.Now().Add(ttl). It is 0 if there is none.
func lifetime(contents []engine.Field) (ttl float64) {
	for _, f := range contents {
		if f.Value.Has(engine.Clock) && f.Value.Capped {
			ttl = max(ttl, f.Value.Num)
		}
	}
	return ttl
}

// Admits reports whether a duplicate still comes to some work when it finds what an earlier event, the mark, has written.
func (g *Gate) Admits(mark, work Event) bool {
	fails := func(t test) bool { return slices.Contains(mark.words, t.word) != t.holds }
	// The lookup itself may not find the mark: SELECT ... WHERE state = 'done'.
	if slices.ContainsFunc(g.sought, func(word string) bool { return fails(test{word, true}) }) {
		return true
	}
	// Or the mark passes all the tests on some path to the work.
	return slices.ContainsFunc(g.duplicate.admitted[work.task], func(tests []test) bool { return !slices.ContainsFunc(tests, fails) })
}
