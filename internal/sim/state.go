package sim

import (
	"math"
	"slices"
)

// A state is one path through the code, or several that were merged.
type state struct {
	regs   registers
	result *value // of the call that just returned
	failed bool   // that result is an error
	heap   *trie  // by object
	facts  *trie  // the conditions that the path has decided, by id
	story
}

// A story is what has happened on a path during a trial.
type story struct {
	phase
	// worlds is a sample of 64 ways in which the doubtful conditions may fall, with a
	// bit set for each in which this path is taken. All bits mean that it is certain.
	worlds  uint64
	replies uint64  // the same, for the conditions on the reply alone
	waits   []Wait  // since the operation last ran
	waited  float64 // the most that all waits add up to
	sent    int     // how often the operation ran, retries further in included
	target  uint64  // what it last sent
	// deadline is the time limit that the path last checked, with a sign for how that came out.
	deadline float64
	inexact  bool // sent and waited are too low
	byReply  bool // the reply decided a branch
	detour   bool // another remote operation ran
	dozed    bool // code out of sight ran that may have waited
}

// A phase is the part of a story in which paths must agree to be merged.
type phase struct {
	tries    int  // the turns in which the operation ran
	struck   bool // it ran in this turn
	stopped  bool // a stop signal came
	ended    bool // that signal is the end of a context
	rejected bool // an error was made after the operation
	accepted bool // a turn ended with no such error
	pending  bool // the reply was asked how far a job has come
}

const everyWorld = math.MaxUint64

// end notes that the context of the cycle on trial has ended.
func (s *state) end() { s.stopped, s.ended = s.tries > 0, s.tries > 0 }

func (s *state) clone() *state {
	c := *s
	c.regs = s.regs.clone()
	return &c
}

func cloneAll(states []*state) []*state {
	clones := make([]*state, len(states))
	for i, s := range states {
		clones[i] = s.clone()
	}
	return clones
}

// maxPaths is how many paths are kept apart at one place.
const maxPaths = 3

// settle merges the paths that meet at one place, as far as that loses little.
func (m *Machine) settle(states []*state) []*state {
	if len(states) < 2 {
		return states
	}
	kept := states[:0]
	for _, s := range states {
		i := slices.IndexFunc(kept, func(k *state) bool { return k.phase == s.phase && !k.clashes(s) })
		if i < 0 && len(kept) >= maxPaths {
			i = slices.IndexFunc(kept, func(k *state) bool { return k.phase == s.phase && !clash(k.result, s.result) })
		}
		if i < 0 && len(kept) >= 2*maxPaths {
			i = slices.IndexFunc(kept, func(k *state) bool { return k.phase == s.phase })
		}
		if i < 0 {
			kept = append(kept, s)
		} else {
			m.merge(kept[i], s)
		}
	}
	return kept
}

// mergeAll returns one new path that stands for all the given ones.
func (m *Machine) mergeAll(states []*state) *state {
	all := states[0].clone()
	for _, s := range states[1:] {
		m.merge(all, s)
	}
	return all
}

func (s *state) clashes(t *state) bool {
	if clash(s.result, t.result) || slices.ContainsFunc(s.regs, func(r register) bool { return clash(r.value, t.regs.get(r.id)) }) {
		return true
	}
	// Variables that a closure captures are on the heap. On return, the result alone counts.
	return s.regs != nil && anyPair(s.heap, t.heap, 0, func(a, b *value) bool { return a.kind != record && clash(a, b) })
}

// merge makes s stand for t too.
func (m *Machine) merge(s, t *state) {
	m.run.steps += 4
	for _, r := range t.regs {
		s.regs.set(r.id, join(s.regs.get(r.id), r.value))
	}
	s.result = join(s.result, t.result)
	s.heap = zip(s.heap, t.heap, 0, func(obj uint64, a, b *value) *value {
		if a == nil {
			a, b = b, a
		}
		if b == nil {
			b = m.untouched(obj, a)
		}
		return join(a, b)
	})
	s.facts = zip(s.facts, t.facts, 0, func(_ uint64, a, b *value) *value {
		if a != b {
			return nil
		}
		return a
	})

	s.worlds, s.replies = s.worlds|t.worlds, s.replies|t.replies
	if s.deadline != t.deadline {
		s.deadline = 0
	}
	for _, w := range t.waits {
		s.addWait(w)
	}
	s.waited, s.sent = max(s.waited, t.waited), max(s.sent, t.sent)
	s.inexact = s.inexact || t.inexact
	s.byReply = s.byReply || t.byReply
	s.detour = s.detour || t.detour
	s.dozed = s.dozed || t.dozed
}

func (s *state) addWait(w Wait) {
	if !slices.ContainsFunc(s.waits, w.same) {
		s.waits = append(slices.Clip(s.waits), w)
	}
}

// widen forgets whatever has changed since an earlier turn of a loop.
func (m *Machine) widen(before *state, states []*state) {
	for _, s := range states {
		for i, r := range s.regs {
			s.regs[i].value = widen(before.regs.get(r.id), r.value)
		}
		s.heap = zip(s.heap, before.heap, 0, func(obj uint64, now, old *value) *value {
			if old == nil && now != nil {
				old = m.untouched(obj, now)
			}
			return widen(old, now)
		})
		s.inexact = s.inexact || s.sent > before.sent
	}
}
