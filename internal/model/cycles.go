package model

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/sim"
)

// Loop implements sim.Watcher.
func (w *watcher) Loop(loop *sim.Loop) bool {
	at := anchorOf(loop.Site)
	if by := loop.Site.Caller; by != nil && (w.Dull(loop.Site) || by.Caller != nil && w.spent[at] > maxViewSteps || w.spentBelow > maxLoopSteps) {
		return false
	}
	v := w.newView(w.entry, loop.Site)
	v.loop = loop
	likeness := loop.Likeness()
	if like := w.alike[likeness]; like != nil && len(v.calls) > 0 && !w.settings.Map {
		v.like, v.retries = like, like.retries
		w.note(loop, like.open)
		return len(v.retries) > 0
	}

	start := w.machine.Steps
	w.tryOps(v)
	if cost := w.machine.Steps - start; len(v.calls) > 0 && cost > cheapView {
		if w.spentBelow += cost; len(v.calls) > 1 {
			w.spent[at] += cost
		}
	}
	w.note(loop, v.open)
	// What is reported at a caller must be found anew for each caller.
	if len(v.calls) > 0 && every(v.faults, func(f *Fault) bool { return w.atHome(v, f) }) {
		w.alike[likeness] = v
	}
	return len(v.retries) > 0
}

// note records whether a caller of the entry may change what was seen of a cycle.
func (w *watcher) note(loop *sim.Loop, open bool) {
	line := lineOf(loop.Site)
	w.open, w.cycles[line] = w.open || open, w.cycles[line] || open
}

// tryOps finds the retries and the faults of a view of a cycle.
func (w *watcher) tryOps(v *view) {
	loop := v.loop
	v.open = loop.Defers && len(loop.Ops) == 0
	start := w.machine.Steps
	for _, op := range w.chooseOps(loop) {
		if w.machine.Steps-start > maxLoopSteps {
			w.finished = false
			return
		}
		r := retryOf(loop, op)
		w.finished = w.finished && !r.tooLong
		if len(r.Outcomes) == 0 {
			if f := sharedKey(loop, op, r.success); f != nil {
				v.faults = append(v.faults, f)
			}
			v.open = v.open || r.plausible()
			continue
		}
		faults := r.faults()
		v.retries, v.faults = append(v.retries, r), append(v.faults, faults...)
		v.open = v.open || len(faults) > 0 || !r.settled(len(v.calls)) || w.settings.Map
	}
}

// chooseOps returns the operations of a cycle that are worth a trial, the best known first.
// Those that one call in the cycle leads to mostly fare alike, so a few stand for all.
func (w *watcher) chooseOps(loop *sim.Loop) (chosen []sim.Op) {
	ops := slices.Clone(loop.Ops)
	depth := func(op sim.Op) int { return len(op.Site.Path()) }
	slices.SortStableFunc(ops, func(a, b sim.Op) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(depth(a), depth(b))) })
	perCall := map[uint64]int{}
	for _, op := range ops {
		call, most := below(loop.Site, op.Site).ID(), maxOthersPerCall
		if op.Kind == sim.HTTP {
			most = maxSendsPerCall
		}
		if len(chosen) < maxOps && perCall[call] < most && w.answersFor(loop.Site, op) && !foreignHook(loop, op) {
			perCall[call]++
			chosen = append(chosen, op)
		}
	}
	return chosen
}

// foreignHook reports whether an operation is a func value that another package calls for its own ends.
func foreignHook(loop *sim.Loop, op sim.Op) bool {
	return op.Kind == sim.Callback && op.Site.Package() != loop.Site.Package() && len(within(loop.Site, op.Site)) > 2
}
