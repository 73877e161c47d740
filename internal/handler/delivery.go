package handler

import (
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/serve"
)

type (
	value = engine.Value
	state = engine.State
)

// A delivery is one run of a handler, and its observer.
type delivery struct {
	engine.Bystander
	*lab
	first *delivery    // nil in the first itself
	hit   *engine.Site // the lookup at which a duplicate finds the key

	paths    []*Path
	passed   []*engine.Site // where the key was taken to a store, or to a map that is none
	gap      *engine.Gap
	branches map[uint64]bool            // that were taken
	telling  map[uint64]map[uint64]bool // those that tell a duplicate from the first, each with the work on its paths
	admitted map[uint64][][]test        // by work, what the duplicates that came to it took their entry to hold
	window   float64

	transient map[uint64]bool   // the objects that last for one delivery
	homes     map[uint64]uint64 // the address that each map was loaded from
	exposed   map[uint64]bool   // the calls that were given the request's context
}

// deliver runs a function. Given a first delivery, it runs the duplicate that one lookup finds.
func (l *lab) deliver(fn *engine.Code, first *delivery, hit *engine.Site) *delivery {
	d := &delivery{
		lab: l, first: first, hit: hit, branches: map[uint64]bool{}, telling: map[uint64]map[uint64]bool{},
		admitted: map[uint64][][]test{}, transient: map[uint64]bool{}, homes: map[uint64]uint64{}, exposed: map[uint64]bool{},
	}
	for _, gap := range l.m.Run(d, 0, func() { l.m.StartWith(fn, new(story), d.arguments(fn)) }) {
		if gap.Site == nil {
			d.gap = &gap
			clear(d.telling)
		}
	}
	return d
}

// arguments returns those of a caller out of sight, who passes the key where a parameter is named for one.
func (d *delivery) arguments(fn *engine.Code) []*value {
	args := engine.UnknownArgs(fn, len(fn.Params)+fn.Captures)
	for i, t := range fn.Params {
		args[i] = d.read(fn.Vars[i], t.Kind, args[i])
	}
	return args
}

// finish notes a path on which a request or a message has been dealt with.
func (d *delivery) finish(st *state) {
	if s := storyOf(st); s.gated() {
		d.paths = append(d.paths, &Path{slices.Clone(s.events), s.passedOn})
	}
}

// Return implements [engine.Observer].
func (d *delivery) Return(fr *engine.Frame, in *ir.Instr, st *state) {
	s := storyOf(st)
	if fr.Depth > 0 {
		return
	}
	if s.gated() {
		d.end(st, fr.Site(in))
		return
	}
	made := st.Result
	if made.Kind == engine.Tuple && len(made.Parts) > 0 {
		made = made.Parts[0]
	}
	d.mount(&engine.Call{Machine: d.m, Frame: fr, Site: fr.Site(in), State: st}, made, maxLayers)
}

// end finishes a path that returns to a caller out of sight. An error that it returns passes a failure on, unless a status has said otherwise.
func (d *delivery) end(st *state, at *engine.Site) {
	if s := storyOf(st); st.Failed && s.failed() && s.status == 0 {
		s.passedOn = at
	}
	d.finish(st)
}

// maxLayers is how many functions are called in turn to come from a middleware's constructor to its handler.
const maxLayers = 3

// mount runs a handler that the code has made and hands on, with all that it has captured.
func (d *delivery) mount(c *engine.Call, handler *value, layers int) {
	for _, handler := range handler.Alts() {
		callee := d.m.Named(handler.Str)
		if handler.Kind != engine.Function || callee == nil || !d.leadsToKey(c.State, handler, maxLayers) {
			continue
		}
		if d.covered[callee] && d.mentionsKey(callee.Name) {
			continue // an earlier run has seen it with more around it
		}
		clear(d.transient)
		for _, st := range d.callBack(c.On(c.State.Clone()), handler, 0) {
			if storyOf(st).gated() {
				d.end(st, c.Site)
			} else if layers > 1 && !serve.Handles(callee.Params) {
				d.mount(c.On(st), st.Result, layers-1)
			}
		}
	}
}

// leadsToKey reports whether a func value mentions a key, or has captured one that does.
func (d *delivery) leadsToKey(st *state, fn *value, layers int) bool {
	if fn.Kind != engine.Function || layers < 0 {
		return false
	}
	return d.mentionsKey(fn.Str) || slices.ContainsFunc(fn.Parts, func(captured *value) bool {
		return captured.Kind == engine.Pointer && d.leadsToKey(st, d.m.Peek(st, captured), layers-1)
	})
}

// Go implements [engine.Observer].
func (d *delivery) Go(c *engine.Call) []*state { return d.spawn(c, (*engine.Call).Dispatch) }

// spawn runs a goroutine at once, without the locks of its starter. One that starts before any gate is a delivery of its own.
func (d *delivery) spawn(c *engine.Call, run func(*engine.Call) []*state) []*state {
	starter, st := storyOf(c.State), c.State.Clone()
	storyOf(st).held = nil
	out := run(c.On(st))
	for _, st := range out {
		if !starter.gated() {
			d.finish(st)
		}
		storyOf(st).held, st.Result = starter.held, engine.TupleOf()
	}
	if !starter.gated() || len(out) == 0 {
		return c.Returns()
	}
	return out
}

// spawns reports whether a call starts a goroutine, as a go statement or through a group.
func spawns(site *engine.Site) bool {
	in := site.Instr
	return in.Mode&ir.Go != 0 || in.IsCall() && ir.Last(in.Name) == "Go"
}

func inHandler(site *engine.Site) bool { return serve.Handles(site.Func.Params) }

func underHandler(site *engine.Site) bool { return slices.ContainsFunc(site.Path(), inHandler) }

// Cleanup implements [engine.Observer].
func (*delivery) Cleanup(c *engine.Call) []*state { return c.Dispatch() }

// Cycle implements [engine.Observer].
func (d *delivery) Cycle(m *engine.Machine, c *engine.Cycle, in []*state) []engine.Exit {
	if c.Head >= 0 && !slices.ContainsFunc(in, func(st *state) bool { return storyOf(st).gated() }) {
		if consumes(c) && !underHandler(c.Site()) {
			clear(d.transient)
		}
		c.Body = oneMessage{c.Body, d}
	}
	return m.Iterate(c, in)
}

// consumes reports whether a loop waits for messages: it receives from a channel, or has no condition.
func consumes(c *engine.Cycle) bool {
	head := &c.Frame.Blocks[c.Head]
	for _, b := range head.Loop {
		if slices.ContainsFunc(c.Frame.Blocks[b].Instrs, func(in ir.Instr) bool { return in.Op == ir.Receive || in.Op == ir.Select }) {
			return true
		}
	}
	return slices.ContainsFunc(head.Instrs, func(in ir.Instr) bool { return in.IsCall() && len(in.Call.Results) > 0 })
}

// oneMessage is the body of a loop that has no key when it starts. A turn that takes one to a store is a whole delivery.
type oneMessage struct {
	engine.Body
	d *delivery
}

// Turn implements [engine.Body].
func (b oneMessage) Turn(in []*state) ([]*state, []engine.Exit) {
	again, exits := b.Body.Turn(in)
	return slices.DeleteFunc(again, func(st *state) bool {
		b.d.finish(st)
		return storyOf(st).gated()
	}), exits
}

// Branch implements [engine.Observer].
func (d *delivery) Branch(fr *engine.Frame, cond *ir.Instr, sides [2]*state) {
	at := fr.Site(cond).ID()
	// The first delivery, with no entry, took at most one side of a test of what the entry holds.
	ofEntry := d.first != nil && sides[0] != nil && sides[1] != nil && (!d.first.branches[engine.Hash(at, 0)] || !d.first.branches[engine.Hash(at, 1)])
	for side, st := range sides {
		if st == nil || len(storyOf(st).events) == 0 {
			continue
		}
		s, branch := storyOf(st), engine.Hash(at, uint64(side))
		if d.first == nil {
			d.branches[branch] = true
			continue
		}
		if !s.any(func(e Event) bool { return e.hit }) {
			continue
		}
		if t, ok := testOf(fr, st, cond, side == 0); ok && ofEntry && len(s.tests) < maxTests {
			s.tests = with(s.tests, t)
		}
		v := fr.Operand(st, cond.Dst)
		if d.first.branches[branch] && !v.Has(answered) {
			continue
		}
		if v.Has(engine.Clock) && v.Capped {
			d.window = max(d.window, v.Num)
		}
		if d.telling[branch] == nil {
			d.telling[branch] = map[uint64]bool{}
		}
		s.branches = with(s.branches, branch)
		d.reach(s)
	}
}

// reach notes that a path has both its telling branches and its work.
func (d *delivery) reach(s *story) {
	for _, branch := range s.branches {
		for _, task := range s.tasks {
			d.telling[branch][task] = true
		}
	}
}

// Slices implements [engine.Observer]. A delivery asks which locks are held, so it runs all the code.
func (*delivery) Slices() bool { return false }
