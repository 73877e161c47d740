package known

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/guess"
	"github.com/retrylint/retrylint/internal/known/words"
)

// Attention is what the code looked at in the watched outcome. Most outcomes are alike to most
// code, and this tells when a run with one can stand for a run with another.
type Attention struct {
	Statuses  []int // those that the status was tested for
	Singled   bool  // it was found equal to a constant
	Listed    bool  // it was found in a table
	ReadsHint bool  // the reply was searched for a wait, or handed to code out of sight
	ReadsBody bool
	Duplicate bool // the error was tested for that of a row which is there already
	AsksOwn   bool // the error was compared with one of the user's own

	// Guesses are those that applied during the run.
	Guesses []*guess.Guess

	pivots []float64 // the numbers that the status was compared with
	exact  bool      // the status was used in some other way
	cause  bool      // the error was looked into
}

// Alike reports whether code that paid this attention to one outcome cannot have told it from another.
func (a *Attention) Alike(had, other Outcome) bool {
	x, y := float64(had.Status), float64(other.Status)
	switch {
	case had == Truncated || other == Truncated:
		return false
	case x == 0 || y == 0:
		return x == y && !a.cause && (had.Class == Success) == (other.Class == Success)
	case a.ReadsHint && had.Hint != other.Hint:
		return false
	}
	return x == y || !a.exact && had.Status/100 == other.Status/100 &&
		!slices.ContainsFunc(a.pivots, func(p float64) bool { return cmp.Compare(x, p) != cmp.Compare(y, p) })
}

// Names reports whether the code compared the status with that of an outcome.
func (a *Attention) Names(o Outcome) bool { return slices.Contains(a.pivots, float64(o.Status)) }

// pivot notes that a value is compared with another.
func (a *Attention) pivot(v, other *value) {
	if v.Has(status) {
		a.exact = a.exact || other.Kind != engine.Constant
		a.pivots = append(a.pivots, other.Num)
	}
}

// tabled notes that the status is looked up among the keys of a map.
func (a *Attention) tabled(table, found *value) {
	a.Listed = a.Listed || found == engine.True
	for _, f := range table.Fields {
		if n, err := strconv.ParseFloat(f.Name, 64); err == nil {
			a.pivots = append(a.pivots, n)
		}
	}
}

// examined notes that the code looks into an error or, if exact, into what may be any status.
func (a *Attention) examined(v *value, exact bool) {
	if v.Has(engine.Reply) {
		a.cause, a.exact = true, a.exact || exact || v.Has(coded)
	}
}

// searched notes that the code looks for some text in a string.
func (a *Attention) searched(in, what *value) {
	if in.Has(engine.Reply) {
		a.examined(in, (in.Kind != engine.Unknown || in.Str != "") && (what.Kind != engine.Constant || words.Status.MatchString(what.Str)))
	}
}

// compared notes a test of the reply for equality, and answers it if the outcome does.
func (w *World) compared(st *state, in *ir.Instr, a, b *value) engine.Answer {
	if !a.Has(engine.Reply) {
		a, b = b, a
	}
	if !a.Has(engine.Reply) {
		return engine.Maybe
	}
	s, literal := w.stage(), in.Args[0] < 0 || in.Args[1] < 0
	if a.Has(status) && b.Kind == engine.Constant && !slices.Contains(s.Statuses, int(b.Num)) {
		s.Statuses = append(s.Statuses, int(b.Num))
	}
	if a.Has(status) && a.Kind == engine.Constant && a.ID == b.ID && int(a.Num) == s.Outcome.Status {
		s.Singled, s.Listed = s.Singled || literal, s.Listed || !literal
	}
	if b.Str != "" {
		s.searched(a, b)
	}
	if w.isNothingYet(a, b) == engine.No {
		return engine.No
	}
	return w.says(st, a, b)
}

// says notes a search of the reply for some text, and returns No if the outcome rules that text out.
func (w *World) says(st *state, in, what *value) engine.Answer {
	s := w.stage()
	if s.Outcome == Declined && in.Has(engine.Reply) && w.matches(words.Duplicate, what.Text()) {
		s.Duplicate = true
	}
	if !s.watches() || !in.Has(engine.Reply) || in.Kind == engine.Constant || what.Kind != engine.Constant || what.Str == "" {
		return engine.Maybe
	}
	switch o := s.Outcome; {
	case o != Failed && s.fails() && w.matches(words.StatusCode, what.Str):
		if !strings.Contains(what.Str, o.Label) {
			return engine.No
		}
	case o.Status != 0 && w.matches(words.Network, what.Str):
		return engine.No
	case w.guesses(guess.ThrottledText, what.Str):
		s.exact = true // the answer depends on the status, so this trial stands for no other
		if !s.fails() || o != Failed && o.Class != Throttled && o.Status != http.StatusForbidden && o.Status != http.StatusServiceUnavailable {
			return engine.No
		}
	case w.matches(words.Progress, what.Str):
		if s.fails() {
			return engine.No
		}
		w.history(st).Pending = true
	}
	return engine.Maybe
}

// guesses reports whether a guess applies to a name or a text. If it does, the run notes that it rests on the guess.
func (w *World) guesses(g *guess.Guess, text string) bool {
	if !g.Matches(text) {
		return false
	}
	w.stage().Rely(g)
	return true
}

// Rely notes that the run rests on a guess.
func (a *Attention) Rely(g *guess.Guess) {
	if !slices.Contains(a.Guesses, g) {
		a.Guesses = append(a.Guesses, g)
	}
}
