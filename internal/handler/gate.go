package handler

import (
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
)

// A Verb is what an event does.
type Verb uint8

// The verbs.
const (
	Read   Verb = iota // it looks an entry up
	Claim              // it writes an entry, and tells whether that was there
	Write              // it writes one
	Delete             // it deletes one
	Expire             // it sets how long one lasts
	Unseen             // code out of sight receives the key
	Work               // a step of the work, or the next handler
	Commit             // a transaction is committed
)

// An Event is something that a handler does once it has a key.
type Event struct {
	Verb  Verb
	Site  *engine.Site
	Name  string   // of the callee, as a reader would spell it
	Entry Entry    // zero for work
	Locks []uint64 // the critical sections that it is in
	InTx  bool     // it is part of a transaction
	TTL   float64  // how long the entry lasts, in nanoseconds; 0 if no limit is seen

	// Hangup is set if the event is cancelled when the client hangs up.
	// It is the outermost call on the way here that is given the request's context.
	Hangup *engine.Site
	// Saves says that the event is an unseen method of an interface, with a name like Save or Complete.
	Saves bool

	// The remaining exported fields describe work.

	Next   bool // it is the next handler
	Looks  bool // it only reads
	Keyed  bool // it is given the key
	Failed bool

	named     bool          // the entry is that of an idempotency key, and not just a row with the id of a message
	hit       bool          // a duplicate finds the entry here
	queued    bool          // the write waits in a pipeline
	words     []string      // the constants that the event writes
	sought    []string      // the constants that a lookup asks the entry to hold
	made      *engine.Site  // where a store in memory was made, if the run saw that
	task      uint64        // identifies a piece of work, wherever it is called from
	value     *engine.Value // what is written to a store in memory
	duplicate *delivery     // the one in which this lookup finds the key
}

// An Entry is the place of the key in a store.
type Entry struct {
	store uint64
	name  string // with holes
}

// asks reports whether the event may find that the key has been seen.
func (e Event) asks() bool { return e.Verb == Read || e.Verb == Claim || e.Verb == Unseen }

// Decides reports whether the code goes another way when this lookup finds the key.
func (e Event) Decides() bool { return e.duplicate != nil && len(e.duplicate.telling) > 0 }

// Writes reports whether the event writes an entry.
func (e Event) Writes(entry Entry) bool {
	return e.Entry == entry && (e.Verb == Write || e.Verb == Claim || e.Saves)
}

// LockedWith reports whether one critical section holds two events.
func (e Event) LockedWith(other Event) bool {
	return slices.ContainsFunc(e.Locks, func(section uint64) bool { return slices.Contains(other.Locks, section) })
}

// A Path is one way through the first delivery.
type Path struct {
	Events []Event
	// PassedOn is where a failure of the work is handed to the sender, who may then try again. It is nil if none is.
	PassedOn *engine.Site
}

func (p *Path) named(entry Entry) bool {
	return slices.ContainsFunc(p.Events, func(e Event) bool { return e.Entry == entry && e.named })
}

// A Passage is a path through a gate.
type Passage struct {
	*Path
	At   int // the gate's index in Events
	Work int // the index of the first work after it that a duplicate skips
}

// A Gate is a lookup of a key in a store.
type Gate struct {
	Event
	Start    *engine.Code // where the run began
	Passages []Passage    // the paths on which it guards some work
	// Work is the first step that a duplicate skips. If it is nil, the lookup guards nothing.
	Work *Event
}

// findWork keeps the passages on which the gate guards some work.
func (g *Gate) findWork() {
	var guarded []Passage
	for _, p := range g.Passages {
		if i := slices.IndexFunc(p.Events[p.At:], g.Skips); i > 0 {
			p.Work = p.At + i
			guarded = append(guarded, p)
		}
	}
	g.Passages = guarded
	if len(guarded) > 0 {
		g.Work = &guarded[0].Events[guarded[0].Work]
	}
}

// Skips reports whether an event is work that a duplicate can be spared.
func (g *Gate) Skips(e Event) bool {
	for _, reached := range g.duplicate.telling {
		if e.Verb == Work && !reached[e.task] {
			return true
		}
	}
	return false
}

// Effect returns the index of the first step on a passage that the gate guards and that changes
// something, or 0. If the key is claimed later on, the steps before the claim are taken to only prepare:
//
//	if seen(key) { return }
//	quote := price(order)
//	if !claim(key) { return }
//	charge(quote) // the effect
func (g *Gate) Effect(p Passage) (at int) {
	claimed := false
	for i := p.Work; i < len(p.Events); i++ {
		switch e := p.Events[i]; {
		case e.Verb == Claim && e.Entry == g.Entry && e.Decides():
			claimed = true
		case !g.Skips(e) || e.Looks:
		case claimed:
			return i
		case at == 0:
			at = i
		}
	}
	return at
}

// Window returns the age, in nanoseconds, past which the gate takes an entry for gone. It is 0 if it has none that is known.
func (g *Gate) Window() float64 { return g.duplicate.window }

// Concurrent returns the HTTP handler or the go statement in a loop by which the gate runs many times at once, or nil.
func (g *Gate) Concurrent() *engine.Site {
	var spawn *engine.Site
	for site := range g.Site.Stack() {
		if inHandler(site) {
			return site
		}
		if spawn == nil && spawns(site) {
			spawn = site
		}
		if spawn != nil && site.Loops() > 0 && !g.madeInLoopOf(site) {
			return spawn
		}
	}
	return nil
}

// madeInLoopOf reports whether each turn of the loop around a site makes a store of its own.
func (g *Gate) madeInLoopOf(site *engine.Site) bool {
	return slices.ContainsFunc(g.made.Path(), func(s *engine.Site) bool {
		return s.Func == site.Func && s.Caller.Same(site.Caller) && s.Loops() >= site.Loops()
	})
}

// CallNear returns the call that leads to an event, in the innermost function that also leads to another
// event. For a Redis GET inside "if s.seen(key) { return }; s.charge()", that is the call of s.seen.
func (e Event) CallNear(other Event) *engine.Site {
	mine, theirs := e.Site.Path(), other.Site.Path()
	i := 0
	for i < min(len(mine), len(theirs))-1 && mine[i].Same(theirs[i]) {
		i++
	}
	return mine[i]
}
