package handler

import (
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
)

// A story is what has happened on one path. Its slices are shared between clones, and never written in place.
type story struct {
	events []Event
	held   []section
	chosen []choice
	inTx   bool
	writer *engine.Value // what a framework's next handler answers to, if the code has set that

	status   int          // the last that was answered with; 0 if there is none, or it is not known
	passedOn *engine.Site // where a failure of the work was handed to the sender

	branches []uint64 // the telling branches that a duplicate has taken
	tests    []test   // what it has taken the entry to hold, up to the work
	tasks    []uint64 // the work that has run
}

// A section is a stretch in which a lock is held.
type section struct{ lock, id uint64 }

// A choice is the type that a path takes an interface to hold.
type choice struct{ iface, typ string }

func storyOf(st *engine.State) *story {
	if s, ok := st.Story.(*story); ok {
		return s
	}
	return new(story)
}

// with returns a set with one more member.
func with[T comparable](set []T, members ...T) []T {
	for _, member := range members {
		if !slices.Contains(set, member) {
			set = append(slices.Clip(set), member)
		}
	}
	return set
}

// add notes an event. Steps of work that go alike, one after another, count as one.
func (s *story) add(e Event) {
	for _, section := range s.held {
		e.Locks = append(e.Locks, section.id)
	}
	if n := len(s.events); n == 0 || !alike(s.events[n-1], e) {
		s.events = append(slices.Clip(s.events), e)
	}
}

// alike reports whether no rule tells two events apart.
func alike(a, b Event) bool {
	if a.Verb != b.Verb || a.Failed != b.Failed {
		return false
	}
	if a.Verb == Work && !a.Failed {
		// Of work that succeeds, only its sort matters, and not which it is.
		sort := func(e Event) [4]bool { return [4]bool{e.Next, e.Looks, e.Keyed, e.InTx} }
		return sort(a) == sort(b)
	}
	sameAccess := a.Site.Same(b.Site) && a.Entry == b.Entry
	sameProtection := (a.Hangup == nil) == (b.Hangup == nil) && slices.Equal(a.Locks, b.Locks)
	return sameAccess && sameProtection
}

func (s *story) any(holds func(Event) bool) bool { return slices.ContainsFunc(s.events, holds) }

// gated reports whether the path has taken a key to a store.
func (s *story) gated() bool { return s.any(func(e Event) bool { return e.named }) }

// foundKey reports whether the path is that of a duplicate, and has come to the lookup that finds the key.
func (s *story) foundKey() bool { return s.any(func(e Event) bool { return e.hit }) }

// failed reports whether a step of the work has failed.
func (s *story) failed() bool { return s.any(func(e Event) bool { return e.Failed }) }

func (s *story) lock(lock uint64, at *engine.Site) {
	s.held = with(s.held, section{lock, engine.Hash(at.ID(), uint64(len(s.events)))})
}

// unlock ends the section of a lock, and reports whether there was one.
func (s *story) unlock(lock uint64) bool {
	n := len(s.held)
	s.held = slices.DeleteFunc(slices.Clone(s.held), func(x section) bool { return x.lock == lock })
	return len(s.held) < n
}

// answer notes the status of the response.
func (s *story) answer(status int, at *engine.Site) {
	s.status, s.passedOn = status, nil
	if status >= 500 && s.failed() {
		s.passedOn = at
	}
}

// Clone implements [engine.Story].
func (s *story) Clone() engine.Story {
	clone := *s
	return &clone
}

// Fits implements [engine.Story].
func (s *story) Fits(other engine.Story) bool {
	t, ok := other.(*story)
	if !ok {
		return false
	}
	sameAnswer := s.status/100 == t.status/100 && (s.passedOn == nil) == (t.passedOn == nil)
	sameProtection := s.inTx == t.inTx && slices.Equal(s.held, t.held)
	sameAssumptions := slices.Equal(s.chosen, t.chosen) && slices.Equal(s.tests, t.tests)
	if !sameAnswer || !sameProtection || !sameAssumptions {
		return false
	}
	return slices.EqualFunc(s.events, t.events, alike)
}

// Merge implements [engine.Story].
func (s *story) Merge(other engine.Story) {
	if t, ok := other.(*story); ok {
		s.branches, s.tasks = with(s.branches, t.branches...), with(s.tasks, t.tasks...)
	}
}

// Widen implements [engine.Story].
func (*story) Widen(engine.Story) {}

// Precede implements [engine.Story].
func (*story) Precede(engine.Story) {}

// Interrupted implements [engine.Story].
func (*story) Interrupted() bool { return false }
