package engine

import (
	"cmp"
	"iter"
	"slices"
)

// A State is one path through the code, or several that were merged.
type State struct {
	Result *Value // of the call that has just returned
	Failed bool   // that result is an error
	Story  Story  // nil if the observer keeps none

	doubts bool // it takes inherited memory for unknown, unless that is proved constant

	regs  registers
	heap  *trie // by object
	facts *trie // the conditions that the path has decided, and what models note, by id
}

// Clone returns a copy, which can go its own way.
func (s *State) Clone() *State {
	c := *s
	if c.regs = s.regs.clone(); s.Story != nil {
		c.Story = s.Story.Clone()
	}
	return &c
}

// CloneAll clones each path.
func CloneAll(states []*State) []*State {
	clones := make([]*State, len(states))
	for i, s := range states {
		clones[i] = s.Clone()
	}
	return clones
}

// Fact returns what has been noted under an id on all the paths that the state stands for, or nil.
func (s *State) Fact(id uint64) *Value { return s.facts.get(id) }

// Note sets a fact or, given nil, drops it.
func (s *State) Note(id uint64, v *Value) { s.facts = s.facts.put(id, v) }

// Live yields the values that the running function may still read.
func (s *State) Live() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for _, r := range s.regs {
			if r.value != nil && !yield(r.value) {
				return
			}
		}
	}
}

// Memory returns a path that has the objects of this one, and nothing else.
func (s *State) Memory() *State { return &State{doubts: s.doubts, heap: s.heap} }

// Recall adds the objects of an earlier path that this one lacks.
func (s *State) Recall(earlier *State) {
	s.heap = zip(s.heap, earlier.heap, 0, func(_ uint64, now, then *Value) *Value { return cmp.Or(now, then) })
}

// maxPaths is how many paths are kept apart at one place, unless their results or their stories
// differ. Three tell success from two sorts of failure, and each one more is paid for on every later step.
const maxPaths = 3

// Settle merges the paths that meet at one place, as far as that loses little.
func (m *Machine) Settle(states []*State) []*State {
	if len(states) < 2 {
		return states
	}
	kept := states[:0]
	for _, s := range states {
		i := slices.IndexFunc(kept, func(k *State) bool { return k.fits(s) && !k.clashes(s) })
		if i < 0 && len(kept) >= maxPaths {
			i = slices.IndexFunc(kept, func(k *State) bool { return k.fits(s) && !clash(k.Result, s.Result) })
		}
		if i < 0 && len(kept) >= 2*maxPaths {
			i = slices.IndexFunc(kept, s.fits)
		}
		if i < 0 {
			kept = append(kept, s)
		} else {
			m.merge(kept[i], s)
		}
	}
	return kept
}

// MergeAll returns one new path that stands for all the given ones.
func (m *Machine) MergeAll(states []*State) *State {
	all := states[0].Clone()
	for _, s := range states[1:] {
		m.merge(all, s)
	}
	return all
}

// Succeeded returns the paths that do not end in an error, or all of them if each does.
func Succeeded(states []*State) []*State {
	good := slices.DeleteFunc(slices.Clone(states), func(st *State) bool { return st.Failed })
	if len(good) == 0 {
		return states
	}
	return good
}

func (s *State) fits(t *State) bool { return s.Story == nil || s.Story.Fits(t.Story) }

func (s *State) clashes(t *State) bool {
	if clash(s.Result, t.Result) || slices.ContainsFunc(s.regs, func(r register) bool { return clash(r.value, t.regs.get(r.id)) }) {
		return true
	}
	// Variables that a closure captures are on the heap. On return, the result alone counts.
	return s.regs != nil && anyPair(s.heap, t.heap, 0, func(a, b *Value) bool { return a.Kind != Record && clash(a, b) })
}

// mergeSteps is what a merge costs, beside an instruction.
const mergeSteps = 4

// merge makes s stand for t too.
func (m *Machine) merge(s, t *State) {
	m.run.steps += mergeSteps
	for _, r := range t.regs {
		s.regs.set(r.id, Join(s.regs.get(r.id), r.value))
	}
	s.Result = Join(s.Result, t.Result)
	s.heap = zip(s.heap, t.heap, 0, func(obj uint64, a, b *Value) *Value {
		if a == nil {
			a, b = b, a
		}
		if b == nil {
			b = m.untouched(obj, a)
		}
		return Join(a, b)
	})
	s.facts = zip(s.facts, t.facts, 0, func(_ uint64, a, b *Value) *Value {
		if a != b {
			return nil
		}
		return a
	})
	if s.Story != nil {
		s.Story.Merge(t.Story)
	}
}

// Widen makes paths forget whatever has changed since an earlier turn of a loop.
func (m *Machine) Widen(before *State, states []*State) {
	for _, s := range states {
		for i, r := range s.regs {
			s.regs[i].value = widen(before.regs.get(r.id), r.value)
		}
		s.heap = zip(s.heap, before.heap, 0, func(obj uint64, now, old *Value) *Value {
			if old == nil && now != nil {
				old = m.untouched(obj, now)
			}
			return widen(old, now)
		})
		if s.Story != nil {
			s.Story.Widen(before.Story)
		}
	}
}
