package retry

import (
	"cmp"
	"math"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/known"
)

// An Experiment is a trial that a rule runs again, to ask a question that is too costly to ask of
// every cycle. The rule's observer embeds an Experiment and overrides the methods that it needs.
type Experiment struct{ *trial }

// Run has turns run the retry under an outcome, while an observer that embeds e watches.
// It reports whether all the code that matters was read. It may be called from any goroutine.
func (e *Experiment) Run(r *Retry, o known.Outcome, observer engine.Observer, turns func(start []*engine.State)) (complete bool) {
	r.lab.mu.Lock()
	defer r.lab.mu.Unlock()
	r.run(o, func(t *trial, start []*engine.State) {
		e.trial = t
		gaps := r.lab.m.Run(observer, t.Began, func() { turns(start) })
		complete = Every(gaps, func(g engine.Gap) bool { return g.Helper })
	})
	return complete
}

// Slices implements [engine.Observer]. An experiment may ask what the code logs or closes, so it runs all of it.
func (*Experiment) Slices() bool { return false }

// Machine returns the machine that runs the experiment.
func (e *Experiment) Machine() *engine.Machine { return e.lab.m }

// World returns that machine's world.
func (e *Experiment) World() *known.World { return e.lab.world }

// Turn runs the cycle once. Of the paths that have made an attempt, it returns those that come back and those that leave.
func (e *Experiment) Turn(in []*engine.State) (again []*engine.State, exits []engine.Exit) {
	return e.runTurn(in)
}

// LateTurn runs a turn before which any amount of time may have passed, and returns the paths that leave.
func (e *Experiment) LateTurn(in []*engine.State) []engine.Exit {
	e.stage.Late = true
	defer func() { e.stage.Late = false }()
	_, exits := e.Turn(in)
	return exits
}

// RemainingTurns runs one turn, and then one that stands for all the rest. It returns the paths that leave in either.
func (e *Experiment) RemainingTurns(in []*engine.State) []engine.Exit {
	if len(in) == 0 {
		return nil
	}
	before := e.lab.m.MergeAll(in)
	again, exits := e.Turn(in)
	if len(again) == 0 {
		return exits
	}
	e.lab.m.Widen(before, again)
	return slices.Concat(exits, e.LateTurn(again))
}

// Notes are what an experiment remembers of one path. They are never changed once made, since paths share them.
type Notes interface {
	// Merge returns the notes of a path that also stands for another, whose notes are given.
	Merge(other Notes) Notes
}

// NotesOf returns the notes of a path, or nil if it has none.
func NotesOf(st *engine.State) Notes { return storyOf(st).notes }

// SetNotes replaces the notes of a path.
func SetNotes(st *engine.State, notes Notes) { storyOf(st).notes = notes }

// HistoryOf returns what has happened on a path since its last attempt.
func HistoryOf(st *engine.State) known.History { return storyOf(st).History }

// LastTest returns the last test on a path that may end a retry.
func LastTest(st *engine.State) End { return storyOf(st).end }

// An ExitReason tells why a path leaves a retry that is still failing. Reasons may be combined with |.
type ExitReason uint8

// The reasons.
const (
	ByCount  ExitReason = 1 << iota // a count, or anything else that the code itself decides
	ByTime                          // a deadline in sight
	BySignal                        // a context, a stop channel or a stop flag
)

// ExitReasonOf returns the reason for which a path has left the cycle.
func ExitReasonOf(st *engine.State) ExitReason {
	s := storyOf(st)
	switch {
	case s.Expiry != 0:
		return ByTime
	case s.Stopped, s.end.Flag && s.end.By&(engine.Volatile|engine.Reply) == engine.Volatile:
		return BySignal
	case s.end.By&engine.Clock != 0:
		return ByTime
	}
	return ByCount
}

// ExitReasons returns the reasons for which the retry may give up on an outcome, and its time
// limit in nanoseconds. The limit is +Inf if there is none, or if its length is not seen.
func (r *Retry) ExitReasons(o known.Outcome) (all ExitReason, timeLimit float64) {
	timeLimit = math.Inf(1)
	if r.Trials[o].Endless {
		return 0, timeLimit
	}
	e := new(Experiment)
	e.Run(r, o, e, func(start []*engine.State) {
		for _, exit := range e.RemainingTurns(start) {
			s := storyOf(exit.State)
			if limit := cmp.Or(s.Expiry, math.Abs(s.Deadline)); limit > 0 {
				timeLimit = min(timeLimit, limit)
			}
			// Every attempt gets the same reply. So a test of the reply
			// alone, having let one attempt follow, ends none of the later ones.
			replyAlone := s.end.By&(engine.Reply|engine.Volatile) == engine.Reply
			if s.Stopped || !replyAlone {
				all |= ExitReasonOf(exit.State)
			}
		}
	})
	return all, timeLimit
}

// IsSetting reports whether a value is a number that the code does not show, and that no turn has changed.
func IsSetting(v *engine.Value) bool {
	return v.Kind != engine.Constant && v.Moved == nil && !v.Has(engine.Reply|engine.Clock|engine.Random)
}

// SomeCount stands for any count that is a setting. It is the least with a first, a middle and a last attempt.
const SomeCount = 3
