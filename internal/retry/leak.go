package retry

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// A body is how one response fares on a path.
type body struct {
	fate   known.Fate
	holder int // the depth of the outermost frame that has been given the response
}

// A keeper is a look that follows the body of one response.
type keeper struct {
	look
	through int          // the last attempt whose response takes the place of the one before
	sent    *engine.Site // the operation
	epoch   int          // in which that ran
	resp    *engine.Value
	// cancels says that some path cancels the request. One that does not has mostly found it cancelled, so that answers for all.
	cancels bool
}

// Perform implements [known.Scenario].
func (k *keeper) Perform(c *engine.Call, op known.Op) (watched bool) {
	watched = k.trial.Perform(c, op)
	if s := storyOf(c.State); watched && s.Tries <= k.through && k.Outcome.Status != 0 {
		s.trail.body, k.sent, k.epoch, k.resp = body{known.Open, c.Frame.Depth}, c.Site, k.lab.m.Epoch, engine.Zero
	}
	return watched
}

// unsettled returns the body on a path if it still holds its connection, and else nil.
func unsettled(st *engine.State) *body {
	if b := &storyOf(st).trail.body; b.fate == known.Open || b.fate == known.Deferred {
		return b
	}
	return nil
}

func (k *keeper) holds(st *engine.State, v *engine.Value) bool {
	return k.lab.world.Holds(st, v, k.epoch)
}

func (k *keeper) reaches(st *engine.State, values ...*engine.Value) bool {
	return slices.ContainsFunc(values, func(v *engine.Value) bool { return k.lab.world.Reaches(st, v, k.epoch) })
}

// Witness implements [known.Witness].
func (k *keeper) Witness(c *engine.Call) {
	if b := unsettled(c.State); b != nil {
		if fate := k.lab.world.FateAfter(c, k.resp, k.epoch); fate != known.Open {
			b.fate, k.cancels = fate, k.cancels || fate == known.Cancelled
		}
	}
}

// Cleanup implements [engine.Observer]. A call that is deferred with the response is there to close it.
func (k *keeper) Cleanup(c *engine.Call) []*engine.State {
	switch b := unsettled(c.State); {
	case b == nil:
	case k.reaches(c.State, c.Args...):
		b.fate = known.Closed
	case len(c.Args) > 0 && k.lab.world.Cancels(c.State, c.Args[0], k.resp) && c.Frame.Depth > k.cycle.Frame.Depth:
		b.fate = known.Cancelled
	}
	return k.trial.Cleanup(c)
}

// Go implements [engine.Observer].
func (k *keeper) Go(c *engine.Call) []*engine.State {
	if b := unsettled(c.State); b != nil && k.reaches(c.State, c.Args...) {
		b.fate = known.Released
	}
	return k.trial.Go(c)
}

// Step implements [engine.Observer].
func (k *keeper) Step(fr *engine.Frame, in *ir.Instr, st *engine.State, result *engine.Value) *engine.Value {
	b := unsettled(st)
	if b == nil {
		return result
	}
	switch in.Op {
	case ir.Extract:
		if result.Kind == engine.Pointer && k.holds(st, result) {
			k.resp = result
		}
	case ir.Binary:
		// A body that holds a connection is not http.NoBody.
		if x, y := fr.Operand(st, in.Args[0]), fr.Operand(st, in.Args[1]); known.IsNoBody(y) && k.holds(st, x) || known.IsNoBody(x) && k.holds(st, y) {
			return engine.Boolean(in.Token == token.NEQ)
		}
	case ir.Store, ir.MapUpdate, ir.Send:
		if v := fr.Operand(st, in.Args[len(in.Args)-1]); keeps(fr, in, v) && k.reaches(st, v) {
			b.fate = known.Released
		}
	case ir.Copy:
		if in.Mode&ir.Deferred != 0 && slices.ContainsFunc(in.Args, func(op ir.Operand) bool { return k.reaches(st, fr.Operand(st, op)) }) {
			b.fate = known.Deferred
		}
	}
	return result
}

// keeps reports whether an instruction puts a value where it outlasts the variables of its
// function. What is put in an interface and then in a list is an argument of Printf or the like.
func keeps(fr *engine.Frame, in *ir.Instr, v *engine.Value) bool {
	if in.Op != ir.Store || in.Args[0] < 0 {
		return true
	}
	to := fr.Def(in.Args[0]).Op
	return to == ir.FieldAddr || to == ir.IndexAddr && v.Type == ""
}

// Return implements [engine.Observer].
func (k *keeper) Return(fr *engine.Frame, in *ir.Instr, st *engine.State) {
	k.trial.Return(fr, in, st)
	if b := unsettled(st); b != nil && b.holder == fr.Depth && k.route[fr.Call.ID()] && k.reaches(st, resultsOf(in, st)...) {
		b.holder--
	}
}

// resultsOf returns those of a path that has just passed a return.
func resultsOf(ret *ir.Instr, st *engine.State) []*engine.Value {
	if len(ret.Args) == 1 {
		return []*engine.Value{st.Result}
	}
	return st.Result.Parts
}

// A Leak is a response that is still open when the attempt after it is over.
type Leak struct {
	// Call is the one that yields the response, in the last function to be given it.
	Call *engine.Site
	// Deferred says that the end of the retry closes it.
	Deferred bool
}

// Leak returns what becomes of the first response under an outcome, if on some path that stays open.
// Like Count, it may be called from any goroutine.
func (r *Retry) Leak(o known.Outcome) (leak *Leak, whole bool) {
	k := &keeper{through: 1}
	whole = r.look(o, &k.look, k, func(states []*engine.State) {
		states, _ = k.step(states)
		if !slices.ContainsFunc(states, func(st *engine.State) bool { return unsettled(st) != nil }) {
			return // only the first response is followed, and nothing opens it again
		}
		states, exits := k.step(states)
		for _, e := range exits {
			states = append(states, e.State)
		}
		for _, st := range states {
			b := unsettled(st)
			if b != nil && !k.cancels && storyOf(st).Tries > 1 && (leak == nil || leak.Deferred) {
				leak = &Leak{Call: k.sent.Path()[max(b.holder, r.cycle.Frame.Depth)], Deferred: b.fate == known.Deferred}
			}
		}
	})
	return leak, whole
}

// Capped reports whether anything but a deadline or a signal may end the retry, under an outcome.
func (r *Retry) Capped(o known.Outcome) bool {
	all, _ := r.endings(o)
	return all&byCount != 0
}
