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
	homes map[uint64]uint64 // the experiment's

	paths     []*Path
	gap       *engine.Gap     // set if the run was given up
	transient map[uint64]bool // the objects that last for one delivery only
	exposed   map[uint64]bool // the calls that were given the request's context

	// Of a first delivery.
	branches map[uint64]bool // the branches that it took
	passed   []*engine.Site  // where it took the key to a map that is no store
	mounts   []*mount
	mountAt  map[uint64]*mount // the same, by site

	// Of a duplicate.
	first    *delivery
	hit      *engine.Site               // the lookup at which it finds the key
	telling  map[uint64]map[uint64]bool // the branches that the first delivery did not take, each with the work that it leads to
	admitted map[uint64][][]test        // for each piece of work, what the paths that came to it took the entry to hold
	window   float64                    // the greatest age that an entry is compared with, in nanoseconds
}

// deliver runs some code. If it is given a first delivery, it runs the duplicate that finds its key at one lookup.
func (x *experiment) deliver(code func(*delivery), first *delivery, hit *engine.Site) *delivery {
	d := &delivery{
		lab: x.lab, homes: x.homes, transient: map[uint64]bool{}, exposed: map[uint64]bool{},
		branches: map[uint64]bool{}, mountAt: map[uint64]*mount{},
		first: first, hit: hit, telling: map[uint64]map[uint64]bool{}, admitted: map[uint64][][]test{},
	}
	for _, gap := range x.m.Run(d, 0, func() { code(d) }) {
		if gap.Site == nil {
			d.gap = &gap
			clear(d.telling) // a run that was given up has not shown where a branch does not lead
		}
	}
	return d
}

// arguments returns what a caller out of sight passes to a function. A parameter that is named for a key gets one.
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
	// The function has not looked a key up, but it may return a handler that does.
	made := st.Result
	if made.Kind == engine.Tuple && len(made.Parts) > 0 {
		made = made.Parts[0]
	}
	d.mount(&engine.Call{Machine: d.m, Frame: fr, Site: fr.Site(in), State: st}, made, maxLayers)
}

// end finishes a path that returns to a caller out of sight. By returning an error
// it passes a failure of the work on to the sender, unless it has answered with a status.
func (d *delivery) end(st *state, at *engine.Site) {
	if s := storyOf(st); st.Failed && s.failed() && s.status == 0 {
		s.passedOn = at
	}
	d.finish(st)
}

// Go implements [engine.Observer].
func (d *delivery) Go(c *engine.Call) []*state { return d.spawn(c, (*engine.Call).Dispatch) }

// spawn runs a goroutine at once, without the locks of its starter. A goroutine
// that starts before any gate is a delivery of its own, and its starter goes on unchanged.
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
		// What a consumer has made before its loop lasts for all messages.
		if consumes(c) && !underHandler(c.Site()) {
			clear(d.transient)
		}
		c.Body = oneMessage{c.Body, d}
	}
	return m.Iterate(c, in)
}

// consumes reports whether a loop waits for messages: it receives from
// a channel, or begins each turn with a call, as in "msg, err := q.Next()".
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

// Slices implements [engine.Observer]. A delivery asks which locks are held, so it runs all the code.
func (*delivery) Slices() bool { return false }
