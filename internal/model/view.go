package model

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/sim"
)

// A view is a send or a cycle as seen from one function that leads to it.
// A view from further out refines it, since more of the arguments are known.
type view struct {
	entry   *ir.Func
	site    *Site
	calls   []*ir.Instr // that lead from the entry to the site
	loop    *sim.Loop   // nil for a send
	retries []*Retry
	faults  []*Fault
	open    bool     // a caller may change the answer
	like    *view    // an earlier one with the same settings, which answers for both
	peers   *[]*view // all the views of the same anchor
}

// An anchor is a site apart from the calls that lead to it.
type anchor struct {
	fn     *ir.Func
	instr  *ir.Instr
	source ir.Source
}

func anchorOf(s *Site) anchor { return anchor{s.Func, s.Instr, s.Source} }

func (q *inquiry) newView(entry *ir.Func, site *Site) *view {
	v := &view{entry: entry, site: site}
	if site.Caller != nil {
		for _, call := range site.Caller.Path() {
			v.calls = append(v.calls, call.Instr)
		}
	}
	q.views = append(q.views, v)
	return v
}

// link lets each view know the others of its anchor.
func (q *inquiry) link() {
	type group struct {
		anchor
		cycle bool
	}
	groups := map[group]*[]*view{}
	for _, v := range q.views {
		g := group{anchorOf(v.site), v.loop != nil}
		if groups[g] == nil {
			groups[g] = new([]*view)
		}
		v.peers = groups[g]
		*v.peers = append(*v.peers, v)
	}
}

// refines reports whether v sees what w does, from further out.
func (v *view) refines(w *view) bool {
	extra := len(v.calls) - len(w.calls)
	return extra > 0 && slices.Equal(v.calls[extra:], w.calls)
}

func (v *view) shows(kind Kind) bool {
	if v.like != nil {
		return v.like.shows(kind)
	}
	return slices.ContainsFunc(v.faults, func(f *Fault) bool { return f.Kind == kind })
}

// stands reports whether a fault holds up. It falls if every caller in sight
// shows it to be none, by passing a local callback, say, or a body with a key.
func (v *view) stands(kind Kind) bool {
	if !v.shows(kind) {
		return false
	}
	if kind == KeyReuse || kind == NoTimeout && v.entry.Exported {
		return true
	}
	refined := false
	for _, w := range *v.peers {
		if w.refines(v) && w.decides(kind, v) {
			if w.stands(kind) {
				return true
			}
			refined = true
		}
	}
	return !refined
}

// decides reports whether a view knows enough to confirm or to clear a fault of one that it refines.
func (v *view) decides(kind Kind, inner *view) bool {
	switch {
	case v.loop == nil || v.shows(kind):
		return true
	case len(v.retries) == 0:
		return inner.loop.Defers && len(v.loop.Ops) == 0 // the callback does nothing remote
	case kind == FixedDelay:
		return slices.ContainsFunc(v.retries, func(r *Retry) bool { return r.Request.Local || r.waitsWith(func(w Wait) bool { return w.Random }) })
	}
	return true
}

// inherited reports whether a view from further in shows the same kind of fault.
func (v *view) inherited(kind Kind) bool {
	return slices.ContainsFunc(*v.peers, func(w *view) bool { return v.refines(w) && w.shows(kind) })
}

// maxOptionCalls is how many calls away from a retry its policy may be chosen.
const maxOptionCalls = 3

// chosenByCaller reports whether a fault of policy is one that the retry's own function leaves to an option.
func (v *view) chosenByCaller(f *Fault) bool {
	return len(v.calls) <= maxOptionCalls && setsOptions(v.entry) && slices.ContainsFunc(*v.peers, func(w *view) bool {
		if len(w.calls) > 0 || f.Kind == UnboundedLoop && !w.entry.Exported {
			return false
		}
		return slices.ContainsFunc(w.retries, func(r *Retry) bool { return f.Kind == UnboundedLoop || r.mayJitter() })
	})
}

// setsOptions reports whether a function sets a field, or passes anything that may be a policy.
func setsOptions(fn *ir.Func) bool {
	option := func(t ir.Type) bool {
		return t.Kind.Numeric() || t.Kind == ir.Bool || t.Kind == ir.List || t.Kind == ir.Struct || t.Kind == ir.Function ||
			t.Kind == ir.Interface && !strings.HasPrefix(t.Name, "io.")
	}
	for in := range fn.Instrs() {
		if in.Op == ir.Store || in.IsCall() && slices.ContainsFunc(in.Call.Args, option) {
			return true
		}
	}
	return false
}

// mayJitter reports whether some wait of a retry may be random.
func (r *Retry) mayJitter() bool {
	return r.waitsWith(func(w Wait) bool { return w.Random || w.Hidden })
}

func (r *Retry) waitsWith(holds func(Wait) bool) bool {
	return slices.ContainsFunc(r.Outcomes, func(o Outcome) bool { return slices.ContainsFunc(r.Waits(o), holds) })
}

// hasFurther reports whether some view with a retry refines this one.
func (v *view) hasFurther() bool {
	return slices.ContainsFunc(*v.peers, func(w *view) bool { return w.refines(v) && len(w.retries) > 0 })
}
