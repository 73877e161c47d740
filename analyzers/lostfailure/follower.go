package lostfailure

import (
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
)

// A follower is an experiment that follows the paths which leave a cycle to the end of the function, and notes their effects.
type follower struct {
	retry.BodyTracker
	cycle    *engine.Cycle
	reporter *engine.Frame

	counts   bool            // each count that is a setting is taken to be retry.SomeCount
	left     bool            // the path has left the cycle
	nextItem bool            // a loop around the cycle has come round
	routine  map[uint64]bool // the sites of the effects of an attempt that another follows
}

func newFollower(r *retry.Retry, counts bool) *follower {
	return &follower{cycle: r.Cycle(), reporter: reporter(r), counts: counts, routine: map[uint64]bool{}}
}

// An effect is a call, a store or a send by which something may become known outside a function.
type effect struct {
	site       uint64
	values     uint64 // the same if the same constants are among its values, and the same values are set
	keepsError bool   // it stores or sends an error, or is other remote work
}

// effects are those of one path since its last attempt.
type effects []effect

// Merge implements [retry.Notes].
func (all effects) Merge(other retry.Notes) retry.Notes {
	for _, e := range other.(effects) {
		if !slices.Contains(all, e) {
			all = append(slices.Clip(all), e)
		}
	}
	return all
}

func effectsOf(st *engine.State) effects {
	all, _ := retry.NotesOf(st).(effects)
	return all
}

// note adds an effect on some values to a path.
func (f *follower) note(st *engine.State, site *engine.Site, keepsError bool, values ...*engine.Value) {
	e := effect{site: site.ID(), keepsError: keepsError}
	for _, v := range values {
		elems, _ := f.Machine().Elements(st, v)
		for _, v := range append(elems, v) {
			if v.Kind == engine.Constant && v.Moved == nil {
				e.values = engine.Hash(e.values, v.ID)
			}
			e.values = engine.Hash(e.values, uint64(v.IsSet()))
		}
	}
	retry.SetNotes(st, effectsOf(st).Merge(effects{e}))
}

// follow runs the rest of the reporter on a path that has left the cycle.
func (f *follower) follow(from engine.Exit) (returns []returnPath) {
	m, stopped := f.Machine(), retry.HistoryOf(from.State).Stopped
	f.left, f.nextItem = true, false
	defer func() { f.left, f.nextItem = false, false }()
	m.Renew()
	exits := m.Resume(f.cycle.Frame, from)
	if f.reporter != f.cycle.Frame {
		var outer []engine.Exit
		for _, e := range exits {
			outer = append(outer, m.ResumeCaller(f.cycle.Frame, e.State)...)
		}
		exits = outer
	}
	for _, e := range exits {
		if retry.HistoryOf(e.State).Stopped != stopped {
			continue // a signal came after the retry had given up
		}
		ret := terminator(f.reporter, e.From)
		returns = append(returns, returnPath{site: f.reporter.Site(ret), blank: f.blank(ret, e.State), effects: effectsOf(e.State)})
	}
	return returns
}

// terminator returns the last instruction of a block.
func terminator(fr *engine.Frame, block int) *ir.Instr {
	instrs := fr.Blocks[block].Instrs
	return &instrs[len(instrs)-1]
}

// blank reports whether a path returns what a success with nothing to show would.
func (f *follower) blank(ret *ir.Instr, st *engine.State) bool {
	results := retry.Results(ret, st)
	last := len(results) - 1
	for i, v := range results[:last] {
		if f.reporter.Results[i].Kind == ir.Bool {
			return false // an ok that is false tells the caller
		}
		if !empty(v) && !f.closedResponse(st, v) {
			return false
		}
	}
	return results[last].IsZero()
}

// empty reports whether a value is zero, or a struct of zeros.
func empty(v *engine.Value) bool {
	if v.Kind != engine.Record {
		return v.IsZero()
	}
	return v.Type == "" && v.Base == nil && retry.Every(v.Fields, func(f engine.Field) bool { return empty(f.Value) })
}

func (f *follower) closedResponse(st *engine.State, v *engine.Value) bool {
	return v.Kind == engine.Pointer && f.Holds(st, v) && retry.BodyOf(st).Fate == known.Closed
}

// Cycle implements [engine.Observer]. Of the loops around the cycle, only one over a
// list is followed to its end: what ends a worker or a poll says nothing of one retry.
func (f *follower) Cycle(m *engine.Machine, c *engine.Cycle, in []*engine.State) []engine.Exit {
	fr := c.Frame
	if fr == f.cycle.Frame && c.Head >= 0 && slices.Contains(fr.Blocks[c.Head].Loop, f.cycle.Head) {
		if c.Head == f.cycle.Head || !overList(fr, c.Head) {
			return nil
		}
		f.nextItem = true
	}
	return f.BodyTracker.Cycle(m, c, in)
}

// overList reports whether the loop that a block heads has a condition like i < len(list).
func overList(fr *engine.Frame, head int) bool {
	last := terminator(fr, head)
	return last.Op == ir.If && testsLength(fr, fr.Def(last.Args[0]))
}

func testsLength(fr *engine.Frame, in *ir.Instr) bool {
	if !in.Compares() {
		return false
	}
	limit := fr.Def(in.Args[1])
	return limit.Op == ir.Builtin && limit.Name == "len"
}

// Perform implements [known.Scenario].
func (f *follower) Perform(c *engine.Call, op known.Op) (watched bool) {
	if f.BodyTracker.Perform(c, op) {
		// Another attempt follows the effects so far, so they did not report giving up.
		for _, e := range effectsOf(c.State) {
			f.routine[e.site] = true
		}
		retry.SetNotes(c.State, nil)
		return true
	}
	if f.left && !f.nextItem && c.Sig.Fallible() {
		f.note(c.State, c.Site, true) // the function's error now answers for this other work
	}
	return false
}

// Witness implements [known.Witness].
func (f *follower) Witness(c *engine.Call) {
	f.BodyTracker.Witness(c)
	if f.World().Tells(c) {
		f.note(c.State, c.Site, false, c.Args...)
	}
}

// Go implements [engine.Observer].
func (f *follower) Go(c *engine.Call) []*engine.State {
	f.note(c.State, c.Site, false, c.Args...)
	return f.BodyTracker.Go(c)
}

// Step implements [engine.Observer].
func (f *follower) Step(fr *engine.Frame, in *ir.Instr, st *engine.State, result *engine.Value) *engine.Value {
	switch in.Op {
	case ir.Store, ir.MapUpdate, ir.Send:
		if in.Op != ir.Store || f.outlasts(fr, in, st) {
			v := fr.Operand(st, in.Args[len(in.Args)-1])
			f.note(st, fr.Site(in), fr == f.reporter && carriesFailure(in, v), v)
		}
	case ir.Extract:
		// What a select sends may be the error.
		sends := func(t ir.Type) bool { return t.Kind == ir.Other }
		if from := fr.Def(in.Args[0]); from.Op == ir.Select && slices.ContainsFunc(from.Call.Args, sends) {
			f.note(st, fr.Site(from), fr == f.reporter)
		}
	case ir.Builtin:
		if slices.Contains([]string{"close", "print", "println"}, in.Name) {
			f.note(st, fr.Site(in), false)
		}
	case ir.Binary:
		moreItems := f.nextItem && testsLength(fr, in)
		if f.counts && in.Type.Kind == ir.Int && !moreItems {
			return recount(fr, in, st, result)
		}
	}
	return f.BodyTracker.Step(fr, in, st, result)
}

// carriesFailure reports whether a store is of an error, or a send or an update of a map is of anything from the reply.
func carriesFailure(in *ir.Instr, v *engine.Value) bool {
	if v.IsSet() != engine.Yes {
		return false
	}
	return in.Type.Kind == ir.Error || in.Op != ir.Store && v.Has(engine.Reply)
}

// outlasts reports whether a store may be seen outside the reporter.
func (f *follower) outlasts(fr *engine.Frame, in *ir.Instr, st *engine.State) bool {
	made := fr.Operand(st, in.Args[0]).Site
	if made == nil || len(made.Path()) <= f.reporter.Depth {
		return true // the object was there before the reporter was called
	}
	// A callee may keep an object that it has made.
	return made.Func != f.reporter.Code && fr.Def(in.Args[0]).Op == ir.FieldAddr
}

// recount returns the result of an operation on integers if each setting is retry.SomeCount.
// So the tests of one cap agree, as "n < limit" and "n == limit-1" must, though the cap is not known.
func recount(fr *engine.Frame, in *ir.Instr, st *engine.State, result *engine.Value) *engine.Value {
	if result.Kind == engine.Constant {
		return result
	}
	switch x, y := counted(fr, st, in.Args[0]), counted(fr, st, in.Args[1]); {
	case x.Kind != engine.Constant || y.Kind != engine.Constant:
		return result
	case in.Compares():
		return engine.Compare(in.Token, ir.Int, x, y)
	default:
		return engine.Arithmetic(in.Token, ir.Int, x, y)
	}
}

// counted returns the value of an integer operand if each setting is retry.SomeCount.
func counted(fr *engine.Frame, st *engine.State, op ir.Operand) *engine.Value {
	v := fr.Operand(st, op)
	if !retry.IsSetting(v) {
		return v
	}
	switch def := fr.Def(op); {
	case def.Op == ir.Convert || def.Op == ir.Copy:
		return counted(fr, st, def.Args[0])
	case def.Op == ir.Binary && def.Type.Kind == ir.Int:
		return engine.Arithmetic(def.Token, ir.Int, counted(fr, st, def.Args[0]), counted(fr, st, def.Args[1]))
	}
	return engine.Number(retry.SomeCount)
}
