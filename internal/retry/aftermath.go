package retry

import (
	"math"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// A Surrender is a way in which a retry runs out of attempts or of time, followed to the end of its function.
type Surrender struct {
	Timed   bool
	Returns []Return // on each path
}

// A Return is one path out of the function of a retry.
type Return struct {
	Site *engine.Site
	// Fails says that the error may be set, and Informs that another result may mean something.
	Fails, Informs bool
	// Tells says that the path has made something known, other than what each failed attempt or a success does, or gone on to other remote work.
	Tells bool
	// Shared says that the retry also comes to this return after a failure when it has not run out: it was cancelled, say.
	Shared bool

	told []tell
}

// Blank reports whether the results are those of a success with nothing to show.
func (r Return) Blank() bool { return !r.Fails && !r.Informs }

// A tell is a call, a store or a send by which something may become known outside a function.
type tell struct {
	site  uint64
	what  uint64 // the same if the same values are set, and the same status is among them
	keeps bool   // it stores or sends an error, or is other remote work
}

// An aftermath is a look that follows the paths which leave a cycle.
type aftermath struct {
	keeper
	exact   bool            // each count that is a setting is someCount
	left    bool            // the path has left the cycle
	onward  bool            // a loop around the cycle has come round
	routine map[uint64]bool // the sites that tell of an attempt which another follows
}

func newAftermath(exact bool) *aftermath {
	return &aftermath{keeper: keeper{through: math.MaxInt}, exact: exact, routine: map[uint64]bool{}}
}

// reporter returns the frame whose error tells how the retry has ended, or nil. That is the cycle's
// own or, if an iterator or a helper with no error result holds the cycle, the one that gives it a callback.
func (r *Retry) reporter() *engine.Frame {
	fallible := func(fr *engine.Frame) bool { return (&ir.Signature{Results: fr.Results}).Fallible() }
	switch fr := r.cycle.Frame; {
	case r.Library != nil:
	case fallible(fr):
		return fr
	case fr.Caller != nil && fallible(fr.Caller) && fr.Call.Loops() == 0 && r.Callback() != nil && fr.Caller.Encloses(r.Callback().Func.Name):
		return fr.Caller
	}
	return nil
}

// Reporter returns the function whose error tells how the retry has ended. It returns nil if there is none, or a library has it.
func (r *Retry) Reporter() *engine.Code {
	if fr := r.reporter(); fr != nil && fr.Own {
		return fr.Code
	}
	return nil
}

// Surrenders needs a [Retry.Reporter]. It returns the ways in which the retry gives up on an outcome. It returns none if no
// path out of the cycle comes to a blank return. Like Count, it may be called from any goroutine.
func (r *Retry) Surrenders(o known.Outcome) (all []Surrender, whole bool) {
	blank, turns := false, plainTurns
	rough := newAftermath(false)
	whole = r.look(o, &rough.look, rough, func(states []*engine.State) {
		for _, e := range rough.lastSteps(states) {
			end := endingOf(storyOf(e.State))
			if end != bySignal && slices.ContainsFunc(rough.follow(e), Return.Blank) {
				if blank = true; end == byCount {
					turns = maxCounted
				}
			}
		}
	})
	if !blank || !whole {
		return nil, whole
	}
	a := newAftermath(true)
	whole = r.look(o, &a.look, a, func(states []*engine.State) { all = a.surrenders(states, turns) })
	usual := r.toldOfSuccess()
	for _, s := range all {
		for i, ret := range s.Returns {
			s.Returns[i].Tells = slices.ContainsFunc(ret.told, func(x tell) bool { return x.keeps || !a.routine[x.site] && !slices.Contains(usual, x) })
		}
	}
	return all, whole
}

// toldOfSuccess returns what the function makes known when the first attempt succeeds.
func (r *Retry) toldOfSuccess() (told []tell) {
	a := newAftermath(true)
	r.look(r.Success.Outcome, &a.look, a, func(states []*engine.State) {
		for _, e := range a.lastSteps(states) {
			for _, ret := range a.follow(e) {
				told = append(told, ret.told...)
			}
		}
	})
	return told
}

// A way is one out of a cycle. The paths that take it make one surrender.
type way struct {
	from, to int
	by       engine.Taint // of the last test on it that was not decided
}

func wayOf(e engine.Exit) way { return way{e.From, e.To, storyOf(e.State).end.By} }

// surrenders runs the cycle until it gives up, for at most so many turns one by one.
func (a *aftermath) surrenders(states []*engine.State, turns int) (all []Surrender) {
	index, spent := map[way]int{}, map[[2]int]bool{}
	add := func(w way, e engine.Exit) {
		spent[[2]int{e.From, e.To}] = true
		timed := endingOf(storyOf(e.State)) == byTime
		if w.by = 0; timed {
			w.by = engine.Clock
		}
		if _, seen := index[w]; !seen {
			index[w], all = len(all), append(all, Surrender{Timed: timed})
		}
		all[index[w]].Returns = append(all[index[w]].Returns, a.follow(e)...)
	}
	var optional []way      // those that a path took though another went on
	var quits []engine.Exit // such paths, and those that are stopped
	for turn := 1; turn < turns && len(states) > 0; turn++ {
		var exits []engine.Exit
		if turn == 2 {
			for _, e := range a.lateStep(engine.CloneAll(states)) {
				if s := storyOf(e.State); s.Expiry != 0 {
					exits = append(exits, e)
				} else if s.Stopped {
					quits = append(quits, e)
				}
			}
		}
		again, left := a.step(states)
		for _, e := range append(exits, left...) {
			switch s, w := storyOf(e.State), wayOf(e); {
			case slices.Contains(optional, w) && endingOf(s) != byTime:
			case endingOf(s) == byTime, endingOf(s) == byCount && len(again) == 0 && s.Tries > 1:
				add(w, e)
			default:
				optional, quits = append(optional, w), append(quits, e)
			}
		}
		states = again
	}
	if turns == maxCounted {
		// Which test of a count comes first is no longer known, so all are taken for one.
		for _, e := range a.lastSteps(states) {
			if endingOf(storyOf(e.State)) == byCount && !slices.Contains(optional, wayOf(e)) {
				add(way{}, e)
			}
		}
	}
	a.share(all, slices.DeleteFunc(quits, func(e engine.Exit) bool { return spent[[2]int{e.From, e.To}] }))
	return all
}

// share marks the returns of some surrenders that other paths come to with blank results.
func (a *aftermath) share(all []Surrender, others []engine.Exit) {
	var sites []*engine.Site
	for _, e := range others {
		for _, ret := range a.follow(e) {
			if ret.Blank() {
				sites = append(sites, ret.Site)
			}
		}
	}
	for _, s := range all {
		for i, ret := range s.Returns {
			s.Returns[i].Shared = slices.ContainsFunc(sites, ret.Site.Same)
		}
	}
}

// follow runs the rest of the function on a path that has left the cycle.
func (a *aftermath) follow(e engine.Exit) (returns []Return) {
	fr, stopped := a.reporter(), storyOf(e.State).Stopped
	a.left, a.onward = true, false
	defer func() { a.left, a.onward = false, false }()
	a.lab.m.Renew()
	exits := a.lab.m.Resume(a.cycle.Frame, e)
	if fr != a.cycle.Frame {
		var outer []engine.Exit
		for _, e := range exits {
			outer = append(outer, a.lab.m.ResumeCaller(a.cycle.Frame, e.State)...)
		}
		exits = outer
	}
	for _, e := range exits {
		instrs, s := fr.Blocks[e.From].Instrs, storyOf(e.State)
		in := &instrs[len(instrs)-1]
		if s.Stopped != stopped {
			continue
		}
		ret, results := Return{Site: fr.Site(in), told: s.trail.told}, resultsOf(in, e.State)
		for i, v := range results {
			if i == len(results)-1 {
				ret.Fails = !v.IsZero()
			} else {
				ret.Informs = ret.Informs || fr.Results[i].Kind == ir.Bool || !empty(v) && !a.closed(e.State, v)
			}
		}
		returns = append(returns, ret)
	}
	return returns
}

func empty(v *engine.Value) bool {
	return v.IsZero() || v.Kind == engine.Record && v.Type == "" && v.Base == nil && Every(v.Fields, func(f engine.Field) bool { return empty(f.Value) })
}

// closed reports whether a value is a response whose body is closed.
func (a *aftermath) closed(st *engine.State, v *engine.Value) bool {
	return v.Kind == engine.Pointer && a.holds(st, v) && storyOf(st).trail.body.fate == known.Closed
}

// Cycle implements [engine.Observer]. Of the loops around the cycle, only one over a
// list is followed to its end: what ends a worker or a poll says nothing of one retry.
func (a *aftermath) Cycle(m *engine.Machine, c *engine.Cycle, in []*engine.State) []engine.Exit {
	if fr := c.Frame; fr == a.cycle.Frame && c.Head >= 0 && slices.Contains(fr.Blocks[c.Head].Loop, a.cycle.Head) {
		if c.Head == a.cycle.Head || !overList(fr, c.Head) {
			return nil
		}
		a.onward = true
	}
	return a.keeper.Cycle(m, c, in)
}

func overList(fr *engine.Frame, head int) bool {
	instrs := fr.Blocks[head].Instrs
	last := instrs[len(instrs)-1]
	return last.Op == ir.If && testsLength(fr, fr.Def(last.Args[0]))
}

func testsLength(fr *engine.Frame, in *ir.Instr) bool {
	return compares(in) && fr.Def(in.Args[1]).Op == ir.Builtin && fr.Def(in.Args[1]).Name == "len"
}

// Perform implements [known.Scenario].
func (a *aftermath) Perform(c *engine.Call, op known.Op) (watched bool) {
	if watched = a.keeper.Perform(c, op); watched {
		t := &storyOf(c.State).trail
		for _, x := range t.told {
			a.routine[x.site] = true
		}
		t.told = nil
	} else if a.left && !a.onward && c.Sig.Fallible() {
		a.note(c.State, c.Site, true) // the error now answers for this
	}
	return watched
}

// Witness implements [known.Witness].
func (a *aftermath) Witness(c *engine.Call) {
	if a.keeper.Witness(c); a.lab.world.Tells(c) {
		a.note(c.State, c.Site, false, c.Args...)
	}
}

// Go implements [engine.Observer].
func (a *aftermath) Go(c *engine.Call) []*engine.State {
	a.note(c.State, c.Site, false, c.Args...)
	return a.keeper.Go(c)
}

// Step implements [engine.Observer].
func (a *aftermath) Step(fr *engine.Frame, in *ir.Instr, st *engine.State, result *engine.Value) *engine.Value {
	switch in.Op {
	case ir.Store, ir.MapUpdate, ir.Send:
		if v := fr.Operand(st, in.Args[len(in.Args)-1]); in.Op != ir.Store || a.outlasts(fr, in, st) {
			a.note(st, fr.Site(in), fr == a.reporter() && v.IsSet() == engine.Yes && (in.Type.Kind == ir.Error || in.Op != ir.Store && v.Has(engine.Reply)), v)
		}
	case ir.Extract:
		// What a select sends is not kept in the code, so it may be an error.
		sends := func(t ir.Type) bool { return t.Kind == ir.Other }
		if from := fr.Def(in.Args[0]); from.Op == ir.Select && slices.ContainsFunc(from.Call.Args, sends) {
			a.note(st, fr.Site(from), fr == a.reporter())
		}
	case ir.Builtin:
		if in.Name == "close" || in.Name == "print" || in.Name == "println" {
			a.note(st, fr.Site(in), false)
		}
	case ir.Binary:
		if a.exact && in.Type.Kind == ir.Int && (!a.onward || !testsLength(fr, in)) {
			return recount(fr, in, st, result)
		}
	}
	return a.keeper.Step(fr, in, st, result)
}

// outlasts reports whether a store may be seen outside the reporter: it is to no variable of that or of its callees.
func (a *aftermath) outlasts(fr *engine.Frame, in *ir.Instr, st *engine.State) bool {
	p, own := fr.Operand(st, in.Args[0]), a.reporter()
	return p.Site == nil || len(p.Site.Path()) <= own.Depth || p.Site.Func != own.Code && fr.Def(in.Args[0]).Op == ir.FieldAddr
}

// recount returns the result of an operation on integers, if each setting is someCount.
func recount(fr *engine.Frame, in *ir.Instr, st *engine.State, result *engine.Value) *engine.Value {
	if result.Kind == engine.Constant {
		return result
	}
	switch x, y := counted(fr, st, in.Args[0]), counted(fr, st, in.Args[1]); {
	case x.Kind != engine.Constant || y.Kind != engine.Constant:
		return result
	case compares(in):
		return engine.Compare(in.Token, ir.Int, x, y)
	default:
		return engine.Arithmetic(in.Token, ir.Int, x, y)
	}
}

// note adds a tell of some values to a path.
func (a *aftermath) note(st *engine.State, site *engine.Site, keeps bool, values ...*engine.Value) {
	x := tell{site: site.ID(), keeps: keeps}
	for _, v := range values {
		elems, _ := a.lab.m.Elements(st, v)
		for _, v := range append(elems, v) {
			if v.Kind == engine.Constant && v.Moved == nil {
				x.what = engine.Hash(x.what, v.ID)
			}
			x.what = engine.Hash(x.what, uint64(v.IsSet()))
		}
	}
	storyOf(st).trail.tell(x)
}
