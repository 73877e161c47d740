package retry

import (
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// A Conduct is what a retry does while its operation always has one outcome: how it gets from one
// attempt to the next, and how its function ends. A fix is checked by comparing it before and after.
type Conduct struct {
	Rounds  []Leg // from an attempt to the next
	Endings []Ending
	// Complete says that no code which matters was left out.
	Complete bool
}

// A Leg is what may happen on a path after an attempt.
type Leg struct {
	Attempts int  // how many have been made when it starts
	Requests int  // the same, with those of retries further in
	Late     bool // any amount of time has passed, and Attempts is only a lower bound
	Stopped  bool // a stop signal has come
	Expired  bool // that signal is the end of a context

	Effects []Effect
	Waits   []known.Wait
}

// An Ending is a leg after which there is no further attempt.
type Ending struct {
	Leg
	Kind EndingKind
	Site *engine.Site // the return statement or the call that does not return; else nil
	// Results tells of each result whether it is other than zero. The error is apart, and is No if there is none.
	Results []engine.Answer
	Error   engine.Answer
}

// An EndingKind tells where control goes when a retry is over.
type EndingKind uint8

// The kinds of ending.
const (
	Returns  EndingKind = iota // from the function that holds the retry
	Halts                      // by a panic, or by the end of the process
	MovesOn                    // to the next turn of a loop around the retry
	Finishes                   // a library's retry is over; what follows is not recorded
)

// exactTurns is how many turns a conduct follows one by one. It covers the commonest cap, which is three retries.
const exactTurns = 4

// Conduct runs the retry to its end under an outcome. If cancelled is set, it also follows a context
// that ends after the first attempt. Like Count, it may be called from any goroutine.
func (r *Retry) Conduct(o known.Outcome, cancelled bool) *Conduct {
	k := &recorder{last: r.lastFrame(), effects: map[*engine.Code][][]Effect{}}
	k.Complete = k.Run(r, o, k, func(states []*engine.State) {
		m := r.lab.m
		var before *engine.State
		for turn := 1; turn <= exactTurns && len(states) > 0; turn++ {
			before = m.MergeAll(states)
			states = k.recordTurn(states)
			if turn == 1 && cancelled {
				// A retry with a small cap is over before the last turns, and may yet be cancelled.
				k.recordLateTurns(engine.CloneAll(states))
			}
		}
		if len(states) > 0 {
			m.Widen(before, states)
			k.recordLateTurns(states)
		}
	})
	return &k.Conduct
}

// Recovery is the conduct of a retry whose operation fails for a while and then succeeds: once after
// one failure, and once after any number of them. It holds only the endings that follow the success.
func (r *Retry) Recovery(failure known.Outcome) *Conduct {
	k := &recorder{last: r.lastFrame(), effects: map[*engine.Code][][]Effect{}}
	k.Complete = k.Run(r, failure, k, func(states []*engine.State) {
		states, _ = k.Turn(states)
		if len(states) == 0 {
			return
		}
		before := r.lab.m.MergeAll(states)
		k.recordSuccess(engine.CloneAll(states), 1, false)
		states, _ = k.Turn(states)
		if len(states) > 0 {
			r.lab.m.Widen(before, states)
			k.recordSuccess(states, 2, true)
		}
	})
	k.Rounds = nil
	return &k.Conduct
}

// recordSuccess lets the operation succeed after some failures. It runs two turns, since a loop's header may be what notices.
func (k *recorder) recordSuccess(states []*engine.State, failures int, late bool) {
	failure, recorded := k.Outcome, len(k.Endings)
	k.Outcome, k.stage.Outcome = k.Success.Outcome, k.Success.Outcome
	for turn := 0; turn < 2 && len(states) > 0; turn++ {
		states = k.recordTurn(states)
	}
	k.Outcome, k.stage.Outcome = failure, failure

	fresh := slices.DeleteFunc(k.Endings[recorded:], func(e Ending) bool { return e.Attempts != failures+1 })
	for i := range fresh {
		fresh[i].Late = late
	}
	k.Endings = k.Endings[:recorded+len(fresh)]
}

// lastFrame returns the frame whose return ends a conduct. That is the cycle's own, unless the cycle is an iterator's
// or a helper's that returns no error. Then it is the caller that passed the callback, since that reports the failure.
func (r *Retry) lastFrame() *engine.Frame {
	fr, callback := r.cycle.Frame, r.Callback()
	if r.Library != nil || fr.Caller == nil || callback == nil || returnsError(fr.Func) {
		return fr
	}
	if fr.Caller.Encloses(callback.Func.Name) {
		return fr.Caller
	}
	return fr
}

func returnsError(fn *ir.Func) bool { return (&ir.Signature{Results: fn.Results}).Fallible() }

// A recorder is the experiment that makes a conduct.
type recorder struct {
	Experiment
	Conduct
	last    *engine.Frame
	left    bool                        // the paths being run have left the cycle
	wasLate bool                        // and they did so in a late turn
	effects map[*engine.Code][][]Effect // by block
}

// recordTurn runs the cycle once, follows the paths that leave it, and returns those that come back.
func (k *recorder) recordTurn(states []*engine.State) []*engine.State {
	again, exits := k.Turn(states)
	for _, e := range exits {
		k.finish(e)
	}
	return again
}

// recordLateTurns runs turns in which a context may end. It takes two, since the one that ends during a wait is noticed in the next.
func (k *recorder) recordLateTurns(states []*engine.State) {
	k.stage.Late = true
	defer func() { k.stage.Late = false }()
	for turn := 0; turn < 2 && len(states) > 0; turn++ {
		states = k.recordTurn(states)
	}
}

// finish runs the rest of the function on a path that has left the cycle.
func (k *recorder) finish(e engine.Exit) {
	if k.cycle.Head == engine.Modelled {
		k.Endings = append(k.Endings, Ending{Leg: k.legOf(e.State), Kind: Finishes, Error: engine.No})
		return
	}
	// No context ends from here on, so that a leg is stopped only if the retry was.
	late := k.stage.Late
	k.left, k.wasLate, k.stage.Late = true, late, false
	defer func() { k.left, k.wasLate, k.stage.Late = false, false, late }()

	m := k.lab.m
	m.Renew()
	for _, returned := range m.Resume(k.cycle.Frame, e) {
		if k.last == k.cycle.Frame {
			k.recordReturn(returned)
			continue
		}
		for _, outer := range m.ResumeCaller(k.cycle.Frame, returned.State) {
			k.recordReturn(outer)
		}
	}
}

func (k *recorder) recordReturn(e engine.Exit) {
	instrs := k.last.Blocks[e.From].Instrs
	ret := &instrs[len(instrs)-1]
	ending := Ending{Leg: k.legOf(e.State), Kind: Returns, Site: k.last.Site(ret), Error: engine.No}
	results := e.State.Result.Parts
	if len(ret.Args) == 1 {
		results = []*engine.Value{e.State.Result}
	}
	for i, v := range results {
		if i == len(results)-1 && returnsError(k.last.Func) {
			ending.Error = v.IsSet()
		} else {
			ending.Results = append(ending.Results, v.IsSet())
		}
	}
	k.Endings = append(k.Endings, ending)
}

func (k *recorder) legOf(st *engine.State) Leg {
	s := storyOf(st)
	return Leg{
		Attempts: s.Tries, Requests: s.sent, Late: k.stage.Late || k.wasLate, Stopped: s.Stopped, Expired: s.Ended,
		Effects: s.effects, Waits: s.Waits,
	}
}

// Perform implements [known.Scenario]. An attempt ends one leg and starts the next.
func (k *recorder) Perform(c *engine.Call, op known.Op) (watched bool) {
	if k.left {
		return false
	}
	s, leg := storyOf(c.State), k.legOf(c.State)
	if !k.trial.Perform(c, op) {
		return false
	}
	if leg.Attempts > 0 && s.Tries > leg.Attempts {
		k.Rounds = append(k.Rounds, leg)
	}

	// Each function on the way to the operation has yet to run the rest of its block.
	s.effects = nil
	for fr, call := c.Frame, c.Site; fr != nil && fr.Depth >= k.last.Depth; fr, call = fr.Caller, fr.Call {
		if k.watches(fr) {
			s.addEffects(effectsAfter(k.effectsOf(fr.Code), call))
		}
	}
	return true
}

// Edge implements [engine.Observer].
func (k *recorder) Edge(fr *engine.Frame, to int, st *engine.State) {
	// What a callee does on its way to the operation is no part of any leg.
	if s := storyOf(st); k.watches(fr) && (s.Sent || fr.Depth <= k.cycle.Frame.Depth) {
		s.addEffects(k.effectsOf(fr.Code)[to])
	}
}

// watches reports whether the effects of a frame are recorded. A call of any other function is one effect as a whole.
func (k *recorder) watches(fr *engine.Frame) bool {
	if fr == k.cycle.Frame || fr == k.last {
		return fr.Own
	}
	return fr.Home && fr.Depth > k.cycle.Frame.Depth && k.route[fr.Call.ID()]
}

func (k *recorder) effectsOf(fn *engine.Code) [][]Effect {
	if k.effects[fn] == nil {
		k.effects[fn] = effectsByBlock(fn)
	}
	return k.effects[fn]
}

// Call implements [engine.Observer]. Other remote work that follows the retry is not run.
func (k *recorder) Call(c *engine.Call, callee *engine.Code) []*engine.State {
	if k.left && c.EffectsOf(callee)&engine.Sends != 0 {
		return c.Skip(callee)
	}
	return k.trial.Call(c, callee)
}

// Cycle implements [engine.Observer]. A path that comes to the head of a loop around the retry has moved on to other work.
func (k *recorder) Cycle(m *engine.Machine, c *engine.Cycle, in []*engine.State) []engine.Exit {
	if !k.left || !k.surrounds(c) {
		return k.trial.Cycle(m, c, in)
	}
	for _, st := range in {
		k.Endings = append(k.Endings, Ending{Leg: k.legOf(st), Kind: MovesOn, Error: engine.No})
	}
	return nil
}

// surrounds reports whether a loop holds the retry.
func (k *recorder) surrounds(c *engine.Cycle) bool {
	if c.Head < 0 {
		return false
	}
	members := c.Frame.Blocks[c.Head].Loop
	switch c.Frame {
	case k.cycle.Frame:
		return slices.Contains(members, k.cycle.Head)
	case k.last:
		block, _ := locate(k.cycle.Frame.Call)
		return slices.Contains(members, block)
	}
	return false
}

// Halt implements [engine.Observer].
func (k *recorder) Halt(at *engine.Site, st *engine.State) {
	// A panic with no place in the source is one that go/ssa has added, as to the end of a select.
	if storyOf(st).Tries > 0 && at.Source.Line > 0 {
		k.Endings = append(k.Endings, Ending{Leg: k.legOf(st), Kind: Halts, Site: at, Error: engine.No})
	}
}
