package sim

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/known/words"
)

// Most outcomes are alike to most code, and most callers alike to a retry.
// This file tells when a trial that has been run can stand for another.

// attention is what a trial's code looked at in the outcome.
type attention struct {
	pivots []float64 // the numbers that the status was compared with
	exact  bool      // the status was used in some other way
	cause  bool      // the error was looked into
	body   bool      // the reply's body was read
}

func (t *trial) pivot(v, other *value) {
	if t != nil && v.has(status) {
		t.exact = t.exact || other.kind != constant
		t.pivots = append(t.pivots, other.num)
	}
}

// tabled notes that a value is looked up among the keys of a map or an array.
func (t *trial) tabled(v, table *value) {
	if t == nil || !v.has(status) {
		return
	}
	for _, f := range table.fields {
		if n, err := strconv.ParseFloat(f.name, 64); err == nil {
			t.pivots = append(t.pivots, n)
		}
	}
}

// examined notes that the code looks into an error or, if exact, into what may be any status.
func (t *trial) examined(v *value, exact bool) {
	if t != nil && v.has(reply) {
		t.cause, t.exact = true, t.exact || exact
	}
}

// searched notes that the code looks for some text in a string.
func (t *trial) searched(in, what *value) {
	if t != nil && in.has(reply) {
		t.examined(in, (in.kind != unknown || in.str != "") && (what.kind != constant || words.Status.MatchString(what.str)))
	}
}

// ReadsBody reports whether the code read the body of the reply.
func (t *Trial) ReadsBody() bool { return t.body }

// Covers reports whether the code cannot have told the trial's outcome from another.
func (t *Trial) Covers(o Outcome) bool {
	a, b := float64(t.outcome.Status()), float64(o.Status())
	switch {
	case o == Truncated || t.outcome == Truncated:
		return false
	case a == 0 || b == 0:
		return a == b && !t.cause
	case t.ReadsHint && o/ShortHint != t.outcome/ShortHint:
		return false
	}
	return a == b || !t.exact && int(a)/100 == int(b)/100 &&
		!slices.ContainsFunc(t.pivots, func(p float64) bool { return cmp.Compare(a, p) != cmp.Compare(b, p) })
}

// Likeness is the same for two views of a cycle if they have the same
// operations and settings, whatever data they send. Their trials then go alike.
func (l *Loop) Likeness() uint64 {
	id := hashText(uint64(l.Site.Source.Line), l.Site.Func.Name)
	for _, st := range l.start {
		for _, reg := range st.regs {
			id = hash(id, l.m.settings(st, reg.value, 3))
		}
	}
	for _, op := range l.Ops {
		for _, site := range op.Site.Path()[len(l.Site.Path())-1:] {
			id = hash(hashText(id, site.Func.Name), uint64(site.Instr.Dst))
		}
		id = hash(id, op.Request.likeness())
	}
	return id
}

// settings hashes the numbers, flags and functions that a value leads to.
func (m *Machine) settings(st *state, v *value, depth int) (id uint64) {
	switch {
	case v == nil || depth == 0:
		return 0
	case v.kind == constant && v.str == "":
		return v.id
	case v.kind == function:
		id = v.id
	case v.kind == pointer && v.base == nil && v.str == "":
		return m.settings(st, m.peek(st, v), depth-1)
	}
	for _, f := range v.fields {
		if !strings.HasPrefix(f.name, textKey) && !strings.HasPrefix(f.name, unknownKey) && !strings.HasPrefix(f.name, requestType) {
			id += hashText(m.settings(st, f.value, depth), f.name)
		}
	}
	for _, part := range v.parts {
		id += m.settings(st, part, depth-1)
	}
	return hash(id, uint64(v.kind))
}

func (r *Request) likeness() uint64 {
	var id uint64
	for _, method := range r.Methods {
		id = hashText(id, method)
	}
	if r.Key != nil {
		id = hashText(id, r.Key.Name)
	}
	for _, d := range r.Deadlines {
		id = hash(id, math.Float64bits(d.After))
	}
	for _, is := range []bool{
		r.Local, r.Conditional, r.Unsure, r.Callers, r.Hidden, r.Body != nil, r.Key != nil && r.Key.Drawn != nil,
		words.ReadPath.MatchString(r.URL), words.ProbePath.MatchString(r.URL),
	} {
		id = hash(id, boolean(is).id)
	}
	return id
}
