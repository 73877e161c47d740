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
	passedOn *engine.Site // where the work's failure was

	branches []uint64 // those that a duplicate has taken, and the first delivery did not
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

func alike(a, b Event) bool {
	if a.Verb == Work && b.Verb == Work && !a.Failed && !b.Failed {
		return a.Next == b.Next && a.Looks == b.Looks && a.Keyed == b.Keyed && a.InTx == b.InTx
	}
	return a.Verb == b.Verb && a.Site.Same(b.Site) && a.Entry == b.Entry && a.Failed == b.Failed &&
		(a.Hangup == nil) == (b.Hangup == nil) && slices.Equal(a.Locks, b.Locks)
}

func (s *story) any(holds func(Event) bool) bool { return slices.ContainsFunc(s.events, holds) }

// gated reports whether the path has taken a key to a store.
func (s *story) gated() bool  { return s.any(func(e Event) bool { return e.named }) }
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
	if s.status, s.passedOn = status, nil; status >= 500 && s.failed() {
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
	return ok && s.inTx == t.inTx && s.status/100 == t.status/100 && (s.passedOn == nil) == (t.passedOn == nil) &&
		slices.Equal(s.held, t.held) && slices.Equal(s.chosen, t.chosen) && slices.Equal(s.tests, t.tests) &&
		slices.EqualFunc(s.events, t.events, alike)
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
