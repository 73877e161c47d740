package handler

import (
	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

// A lookup is a gate if finding the key sends a duplicate another way than the first delivery went:
//
//	if _, ok := seen[key]; ok {
//		return // only a duplicate comes here, so this is a telling branch
//	}
//	charge()
//
// The gate guards the work that some telling branch never leads to.

// Branch implements [engine.Observer].
func (d *delivery) Branch(fr *engine.Frame, cond *ir.Instr, sides [2]*state) {
	at := fr.Site(cond).ID()
	branches := [2]uint64{engine.Hash(at, 0), engine.Hash(at, 1)}
	if d.first == nil {
		for side, st := range sides {
			if st != nil && len(storyOf(st).events) > 0 {
				d.branches[branches[side]] = true
			}
		}
		return
	}

	// If the duplicate can go either way, and the first delivery could not, the condition is about what the entry holds.
	open := sides[0] != nil && sides[1] != nil
	wasOpen := d.first.branches[branches[0]] && d.first.branches[branches[1]]
	for side, st := range sides {
		if st == nil || !storyOf(st).foundKey() {
			continue
		}
		if open && !wasOpen {
			storyOf(st).assume(fr, st, cond, side == 0)
		}
		v := fr.Operand(st, cond.Dst)
		if !d.first.branches[branches[side]] || v.Has(answered) {
			d.tell(storyOf(st), branches[side], v)
		}
	}
}

// tell notes that a duplicate takes a telling branch, on some condition.
func (d *delivery) tell(s *story, branch uint64, cond *value) {
	// if time.Since(entry.at) < window { ... }
	if cond.Has(engine.Clock) && cond.Capped {
		d.window = max(d.window, cond.Num)
	}
	if d.telling[branch] == nil {
		d.telling[branch] = map[uint64]bool{}
	}
	s.branches = with(s.branches, branch)
	d.reach(s)
}

// reach notes that each telling branch of a path leads to all the work on that path.
func (d *delivery) reach(s *story) {
	for _, branch := range s.branches {
		for _, task := range s.tasks {
			d.telling[branch][task] = true
		}
	}
}
