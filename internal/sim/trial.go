package sim

import (
	"math"
	"math/bits"
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"
)

// A Trial is what a cycle does when one of its operations always has one outcome.
type Trial struct {
	Course
	attention
	outcome Outcome

	Attempts [][]Attempt // the first, second and third, each on every path to it
	Exits    []Exit      // after the first attempt, and before a second
	Certain  bool        // no unknown but a counter, a clock or a stop signal can prevent the second attempt
	Lingers  bool        // the cycle goes on turning without a second attempt
	Ends     bool        // after some attempts, the loop's own condition ends it
	Endless  bool        // on some reply, nothing ever leaves the cycle
	Repeats  bool        // a retry further in runs the operation more than once in a turn
	Began    int         // the epoch in which the trial began

	Singled   bool    // the status was found equal to a constant
	Listed    bool    // it was found in a table
	ReadsHint bool    // the reply was searched for a wait, or handed to code out of sight
	Patience  float64 // the time limit that the cycle checks, in nanoseconds; 0 if none is seen
	Finished  bool    // within the work limit
}

// An Attempt is one run of the operation, and what happened since the one before.
type Attempt struct {
	*Request
	Waits    []Wait
	Rejected bool // the code made an error of the last reply
	Pending  bool // the code asked the last reply how far a job has come
	Detour   bool // another remote operation ran
	Dozed    bool // code out of sight ran that may have waited
}

// An Exit is a path that leaves the cycle.
type Exit struct {
	Edge     [2]int
	Stopped  bool // on a stop signal
	Rejected bool
	ByReply  bool // what the reply held led to it
}

type trial struct {
	Trial
	cycle     *cycle
	op        Op
	route     map[uint64]bool // the calls that lead to the operation
	passed    map[uint64]bool // the conditions on the way to the first attempt
	last      bool            // this turn stands for all later ones
	turnBegan int             // the epoch
	tally     Tally
	worlds    uint64 // in which there is a second attempt
	leaks     uint64 // the replies on which a path left during the last turn
}

// plainTurns is how many turns a trial runs before the one that stands for all the rest.
const plainTurns = 3

func (l *Loop) begin(op Op, outcome Outcome) (*trial, []*state) {
	t := &trial{cycle: l.cycle, op: op, route: map[uint64]bool{}, passed: map[uint64]bool{}}
	t.outcome, t.Began = outcome, l.m.epoch+1
	for site := range op.Site.Stack() {
		t.route[site.id] = true
	}
	states := cloneAll(l.start)
	for _, st := range states {
		st.story = story{worlds: everyWorld, replies: everyWorld}
	}
	return t, states
}

// turn runs the cycle once, and returns the paths that come back having run the operation.
func (t *trial) turn(m *Machine, in []*state) (out []*state) {
	for _, st := range in {
		st.struck = false
	}
	t.turnBegan = m.epoch
	again, exits := t.cycle.turn(in)
	for _, e := range exits {
		t.leave(e.st, [2]int{e.from, e.to})
	}
	for _, st := range again {
		if st.tries > 0 {
			st.accepted = st.accepted || t.outcome == OK && st.struck && !st.rejected
			out = append(out, st)
		}
	}
	m.epoch++
	return m.settle(out)
}

// Try runs the cycle with an operation that always has the given outcome.
func (l *Loop) Try(op Op, outcome Outcome) *Trial {
	m := l.m
	t, states := l.begin(op, outcome)
	r := &run{trial: t}
	m.during(r, func() {
		var before *state
		for turn := 0; turn < plainTurns && len(states) > 0; turn++ {
			before = m.mergeAll(states)
			states = t.turn(m, states)
		}
		t.Lingers = slices.ContainsFunc(states, func(st *state) bool { return st.tries == 1 && st.accepted })
		if len(states) == 0 || len(t.Attempts) < plainTurns || outcome == OK && (t.Ends || len(t.Exits) > 0 || t.Attempts[1][0].Target == t.Attempts[2][0].Target) {
			return
		}
		m.widen(before, states)
		t.last = true
		var worlds uint64
		for _, st := range t.turn(m, states) {
			worlds |= st.worlds &^ t.leaks
		}
		const enough = 2 // worlds in which to look for a way out
		t.Endless = bits.OnesCount64(worlds) >= enough
	})
	t.Finished = !r.exhausted()
	return &t.Trial
}

// A Tally is the most that a cycle does before it gives up. Each part is +Inf if no limit to it is seen.
type Tally struct {
	Attempts float64
	Requests float64 // those of retries further in included
	Waited   float64 // in nanoseconds
}

// maxCounted is the most attempts that are counted.
const maxCounted = 110

// Count runs the cycle until it gives up on an operation that always has the given outcome.
func (l *Loop) Count(op Op, outcome Outcome) Tally {
	t, states := l.begin(op, outcome)
	r := &run{trial: t}
	l.m.during(r, func() {
		for turn := 0; turn <= maxCounted && len(states) > 0 && r.steps < r.limit/2; turn++ {
			states = t.turn(l.m, states)
		}
	})
	if len(states) > 0 || r.exhausted() {
		return Tally{math.Inf(1), math.Inf(1), math.Inf(1)}
	}
	return t.tally
}

// halt ends a path that goes nowhere: it panics, exits, or starts anew outside the cycle on trial.
func (m *Machine) halt(st *state) {
	if t := m.run.trial; t != nil {
		t.leave(st, [2]int{returned, returned})
	}
}

func (t *trial) leave(st *state, edge [2]int) {
	if st.tries == 0 {
		return
	}
	if t.last && st.worlds != 0 {
		t.leaks |= st.replies
	}
	t.Ends = t.Ends || !st.stopped && edge[0] == t.cycle.head
	t.Patience = max(t.Patience, math.Abs(st.deadline))
	if st.tries == 1 {
		t.Exits = append(t.Exits, Exit{Edge: edge, Stopped: st.stopped, Rejected: st.rejected, ByReply: st.byReply})
	}
	sent, waited := float64(st.sent), st.waited
	if st.inexact {
		sent, waited = math.Inf(1), math.Inf(1)
	}
	t.tally = Tally{max(t.tally.Attempts, float64(st.tries)), max(t.tally.Requests, sent), max(t.tally.Waited, waited)}
}

// doubts reports whether an unknown condition puts the next attempt in doubt. Counters, clocks and stop
// flags end every retry some time, and what has let the first attempt through lets the next through too.
func (t *trial) doubts(st *state, cond *value, id uint64) bool {
	switch {
	case t == nil:
		return false
	case st.tries == 0:
		t.passed[id] = true
		return false
	}
	return cond.has(reply) || !cond.has(volatile|limit) && (st.struck || !t.passed[id])
}

// mayForgive reports whether a function that returns nil says that the operation went well. One that cleans up does not.
func (t *trial) mayForgive(fr *frame) bool {
	return t == nil || fr.call == nil || t.route[fr.call.id] || slices.ContainsFunc(fr.Params, func(p ir.Type) bool { return p.Kind == ir.Error })
}

// frame returns that of the cycle on trial, if any.
func (t *trial) frame() *frame {
	if t == nil {
		return nil
	}
	return t.cycle.fr
}

// outside reports whether calling the function of a frame again leaves the cycle on trial.
func (t *trial) outside(fr *frame) bool {
	return fr.depth < t.cycle.fr.depth || fr == t.cycle.fr && t.cycle.head != recursion
}

// strike records a run of the operation.
func (t *trial) strike(st *state, req *Request) {
	if st.struck {
		t.Repeats = t.Repeats || req.Target == st.target
	} else if st.tries++; st.tries <= plainTurns {
		if len(t.Attempts) < st.tries {
			t.Attempts = append(t.Attempts, nil)
		}
		t.Attempts[st.tries-1] = append(t.Attempts[st.tries-1], Attempt{
			Request: req, Waits: st.waits,
			Rejected: st.rejected, Pending: st.pending, Detour: st.detour, Dozed: st.dozed,
		})
	}
	if st.tries == 2 && !st.struck {
		t.worlds |= st.worlds
		t.Certain = t.worlds == everyWorld
	}
	st.story = story{
		phase: phase{tries: st.tries, struck: true}, target: req.Target, worlds: st.worlds, replies: st.replies,
		waited: st.waited, sent: st.sent + 1, inexact: st.inexact,
	}
}

// compared notes a test of the reply for equality, and returns no if the outcome rules equality out.
func (t *trial) compared(st *state, in *ir.Instr, a, b *value) verdict {
	literal := in.Args[0] < 0 || in.Args[1] < 0
	if !a.has(reply) {
		a, b = b, a
	}
	t.named(a, b)
	if a.has(status) && a.kind == constant && a.id == b.id && int(a.num) == t.outcome.Status() {
		t.Singled, t.Listed = t.Singled || literal, t.Listed || !literal
	}
	if b.str != "" {
		t.searched(a, b)
	}
	return t.says(st, a, b)
}

// says notes a search of the reply for some text, and returns no if the outcome rules that text out.
func (t *trial) says(st *state, in, what *value) verdict {
	if t == nil || !in.has(reply) || in.kind == constant || what.kind != constant || what.str == "" {
		return maybe
	}
	switch {
	case words.Throttled.MatchString(what.str):
		if t.outcome == OK {
			return no
		}
	case words.Progress.MatchString(what.str):
		if t.outcome != OK {
			return no
		}
		st.pending = true
	}
	return maybe
}
