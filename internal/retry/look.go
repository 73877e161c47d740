package retry

import (
	"cmp"
	"go/token"
	"math"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// A look is a trial that is run again for one question, which is too dear to ask of every cycle.
// The observer that asks it embeds one.
type look struct{ *trial }

// A trail is what a look remembers of one path.
type trail struct {
	body body
	told []tell // since the last attempt

	effects []Effect // since the last attempt; only a conduct records them
}

func (t *trail) include(other trail) {
	t.addEffects(other.effects)
	for _, x := range other.told {
		t.tell(x)
	}
}

func (t *trail) tell(x tell) {
	if !slices.Contains(t.told, x) {
		t.told = append(slices.Clip(t.told), x)
	}
}

// look has f run the turns of a trial under an observer, which embeds l. It reports whether all the code that matters was read.
func (r *Retry) look(o known.Outcome, l *look, observer engine.Observer, f func([]*engine.State)) (whole bool) {
	r.lab.mu.Lock()
	defer r.lab.mu.Unlock()
	r.run(o, func(t *trial, states []*engine.State) {
		l.trial = t
		gaps := r.lab.m.Run(observer, t.Began, func() { f(states) })
		whole = Every(gaps, func(g engine.Gap) bool { return g.Helper })
	})
	return whole
}

// step is [trial.turn], but also returns the paths that leave after an attempt.
func (l *look) step(in []*engine.State) (again []*engine.State, exits []engine.Exit) {
	m := l.lab.m
	for _, st := range in {
		storyOf(st).Sent, storyOf(st).end = false, End{}
	}
	m.Renew()
	l.stage.Turn = m.Epoch
	again, exits = l.cycle.Turn(in)
	m.Epoch++
	return m.Settle(slices.DeleteFunc(again, func(st *engine.State) bool { return storyOf(st).Tries == 0 })),
		slices.DeleteFunc(exits, func(e engine.Exit) bool { return storyOf(e.State).Tries == 0 })
}

// lastSteps runs one turn, and then one that stands for all the rest. It returns the paths that leave in either.
func (l *look) lastSteps(in []*engine.State) []engine.Exit {
	if len(in) == 0 {
		return nil
	}
	before := l.lab.m.MergeAll(in)
	again, exits := l.step(in)
	if len(again) == 0 {
		return exits
	}
	l.lab.m.Widen(before, again)
	return append(exits, l.lateStep(again)...)
}

// lateStep runs a turn in which any amount of time may have passed, and returns the paths that leave.
func (l *look) lateStep(in []*engine.State) []engine.Exit {
	l.stage.Late = true
	defer func() { l.stage.Late = false }()
	_, exits := l.step(in)
	return exits
}

// An ending is a sort of reason for which a path leaves a retry that is still failing.
type ending uint8

const (
	byCount  ending = 1 << iota // or by anything else that the code itself decides
	byTime                      // a deadline in sight
	bySignal                    // a context or a stop channel
)

func endingOf(s *story) ending {
	switch {
	case s.Expiry != 0, !s.Stopped && s.end.By&engine.Clock != 0:
		return byTime
	case s.Stopped:
		return bySignal
	}
	return byCount
}

// endings returns the reasons for which the retry may give up on an outcome, and
// its time limit in nanoseconds. That is +Inf if there is none, or if its length is not seen.
func (r *Retry) endings(o known.Outcome) (all ending, patience float64) {
	if patience = math.Inf(1); r.Trials[o].Endless {
		return 0, patience
	}
	l := new(look)
	r.look(o, l, l, func(states []*engine.State) {
		for _, e := range l.lastSteps(states) {
			s := storyOf(e.State)
			if limit := cmp.Or(s.Expiry, math.Abs(s.Deadline)); limit > 0 {
				patience = min(patience, limit)
			}
			// A test of the reply alone that let one attempt follow lets them all.
			if s.Stopped || s.end.By&engine.Reply == 0 || s.end.By&engine.Volatile != 0 {
				all |= endingOf(s)
			}
		}
	})
	return all, patience
}

// isSetting reports whether a value is a number that the code does not show, and that no turn has changed.
func isSetting(v *engine.Value) bool {
	return v.Kind != engine.Constant && v.Moved == nil && !v.Has(engine.Reply|engine.Clock|engine.Random)
}

// someCount stands for any count that is a setting. It is the least with a first, a middle and a last attempt.
const someCount = 3

// counted returns the value of an integer operand if each setting is someCount. So the tests
// of one cap agree, as "n < limit" and "n == limit-1" must, though the cap is not known.
func counted(fr *engine.Frame, st *engine.State, op ir.Operand) *engine.Value {
	v := fr.Operand(st, op)
	if !isSetting(v) {
		return v
	}
	switch def := fr.Def(op); {
	case def.Op == ir.Convert || def.Op == ir.Copy:
		return counted(fr, st, def.Args[0])
	case def.Op == ir.Binary && def.Type.Kind == ir.Int:
		return engine.Arithmetic(def.Token, ir.Int, counted(fr, st, def.Args[0]), counted(fr, st, def.Args[1]))
	}
	return engine.Number(someCount)
}

func compares(in *ir.Instr) bool {
	return in.Op == ir.Binary && in.Token.Precedence() == token.EQL.Precedence()
}
