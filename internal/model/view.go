package model

import (
	"slices"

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
		if w.refines(v) && (w.loop == nil || len(w.retries) > 0 || v.loop.Defers) {
			if w.stands(kind) {
				return true
			}
			refined = true
		}
	}
	return !refined
}

// inherited reports whether a view from further in shows the same kind of fault.
func (v *view) inherited(kind Kind) bool {
	return slices.ContainsFunc(*v.peers, func(w *view) bool { return v.refines(w) && w.shows(kind) })
}

// chosenByCaller reports whether the retry lacks a fault of policy, as far as its own function shows.
// For a function that is not exported, a bound that no caller gives is its own fault.
func (v *view) chosenByCaller(kind Kind) bool {
	return slices.ContainsFunc(*v.peers, func(w *view) bool {
		return len(w.retries) > 0 && !w.shows(kind) && (len(w.calls) > 0 && !v.refines(w) && !w.hasFurther() || v.refines(w) && (kind == FixedDelay || w.entry.Exported))
	})
}

// hasFurther reports whether some view with a retry refines this one.
func (v *view) hasFurther() bool {
	return slices.ContainsFunc(*v.peers, func(w *view) bool { return w.refines(v) && len(w.retries) > 0 })
}
