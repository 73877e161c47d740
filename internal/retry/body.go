package retry

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// A Body is the state of a response's body on one path.
type Body struct {
	Fate   known.Fate
	Holder int // the depth of the outermost frame that has been given the response
}

// BodyOf returns the state of the body that a [BodyTracker] follows on a path.
func BodyOf(st *engine.State) Body { return storyOf(st).body }

// HoldsConnection reports whether the body is yet to be closed.
func (b Body) HoldsConnection() bool { return b.Fate == known.Open || b.Fate == known.Deferred }

// A BodyTracker is an experiment that follows the body of one response, until something closes it or takes it over.
type BodyTracker struct {
	Experiment
	// FirstOnly makes the tracker stay with the first response. Otherwise each response takes the place of the one before.
	FirstOnly bool

	// Sent is the operation that gave the response.
	Sent *engine.Site
	// Cancelled says that some path cancels the request. A path that does not
	// has mostly found it cancelled already, so this answers for all paths.
	Cancelled bool

	epoch    int // in which the request was sent
	response *engine.Value
}

// Holds reports whether a value is the response, or a reader of its body.
func (t *BodyTracker) Holds(st *engine.State, v *engine.Value) bool {
	return t.lab.world.Holds(st, v, t.epoch)
}

// reaches reports whether any of the values holds the response, or is a closure that has captured it.
func (t *BodyTracker) reaches(st *engine.State, values ...*engine.Value) bool {
	return slices.ContainsFunc(values, func(v *engine.Value) bool { return t.lab.world.Reaches(st, v, t.epoch) })
}

// openBody returns the body on a path if it still holds its connection, and else nil.
func openBody(st *engine.State) *Body {
	if b := &storyOf(st).body; b.HoldsConnection() {
		return b
	}
	return nil
}

// Perform implements [known.Scenario]. An attempt that gets a response opens a body.
func (t *BodyTracker) Perform(c *engine.Call, op known.Op) (watched bool) {
	watched = t.trial.Perform(c, op)
	if !watched || t.Outcome.Status == 0 {
		return watched
	}
	if s := storyOf(c.State); s.Tries == 1 || !t.FirstOnly {
		s.body = Body{known.Open, c.Frame.Depth}
		t.Sent, t.epoch, t.response = c.Site, t.lab.m.Epoch, engine.Zero
	}
	return true
}

// Witness implements [known.Witness]. Code that is not read may close the body, read it to its end or keep it.
func (t *BodyTracker) Witness(c *engine.Call) {
	b := openBody(c.State)
	if b == nil {
		return
	}
	if fate := t.lab.world.FateAfter(c, t.response, t.epoch); fate != known.Open {
		b.Fate = fate
		t.Cancelled = t.Cancelled || fate == known.Cancelled
	}
}

// Cleanup implements [engine.Observer].
func (t *BodyTracker) Cleanup(c *engine.Call) []*engine.State {
	withinAttempt := c.Frame.Depth > t.cycle.Frame.Depth
	switch b := openBody(c.State); {
	case b == nil:
	case t.reaches(c.State, c.Args...):
		b.Fate = known.Closed // defer resp.Body.Close(), or defer drain(resp)
	case withinAttempt && len(c.Args) > 0 && t.lab.world.Cancels(c.State, c.Args[0], t.response):
		b.Fate = known.Cancelled // defer cancel()
	}
	return t.trial.Cleanup(c)
}

// Go implements [engine.Observer]. A goroutine that is given the response takes it over.
func (t *BodyTracker) Go(c *engine.Call) []*engine.State {
	if b := openBody(c.State); b != nil && t.reaches(c.State, c.Args...) {
		b.Fate = known.Released
	}
	return t.trial.Go(c)
}

// Step implements [engine.Observer].
func (t *BodyTracker) Step(fr *engine.Frame, in *ir.Instr, st *engine.State, result *engine.Value) *engine.Value {
	b := openBody(st)
	if b == nil {
		return result
	}
	arg := func(i int) *engine.Value { return fr.Operand(st, in.Args[i]) }
	switch in.Op {
	case ir.Extract:
		// resp, err := client.Do(req)
		if result.Kind == engine.Pointer && t.Holds(st, result) {
			t.response = result
		}
	case ir.Binary:
		// resp.Body == http.NoBody is false of a body that holds a connection.
		isTest := func(body, other *engine.Value) bool { return known.IsNoBody(other) && t.Holds(st, body) }
		if isTest(arg(0), arg(1)) || isTest(arg(1), arg(0)) {
			return engine.Boolean(in.Token == token.NEQ)
		}
	case ir.Store, ir.MapUpdate, ir.Send:
		// c.last = resp, or results <- resp
		if v := arg(len(in.Args) - 1); outlastsFunction(fr, in, v) && t.reaches(st, v) {
			b.Fate = known.Released
		}
	case ir.Copy:
		// The defer statement itself, which runs long before its call does.
		captures := func(op ir.Operand) bool { return t.reaches(st, fr.Operand(st, op)) }
		if in.Mode&ir.Deferred != 0 && slices.ContainsFunc(in.Args, captures) {
			b.Fate = known.Deferred
		}
	}
	return result
}

// outlastsFunction reports whether an instruction puts a value anywhere but in a variable of its function.
func outlastsFunction(fr *engine.Frame, in *ir.Instr, v *engine.Value) bool {
	if in.Op != ir.Store || in.Args[0] < 0 {
		return true
	}
	switch fr.Def(in.Args[0]).Op {
	case ir.FieldAddr:
		return true
	case ir.IndexAddr:
		return v.Type == "" // a value that is put in an interface and then in a list is an argument of Printf or the like
	}
	return false
}

// Return implements [engine.Observer]. A function that returns the response hands it to its caller.
func (t *BodyTracker) Return(fr *engine.Frame, in *ir.Instr, st *engine.State) {
	t.trial.Return(fr, in, st)
	b := openBody(st)
	if b == nil || b.Holder != fr.Depth {
		return
	}
	if t.route[fr.Call.ID()] && t.reaches(st, Results(in, st)...) {
		b.Holder--
	}
}

// Results returns the results of a path that has just passed a return.
func Results(ret *ir.Instr, st *engine.State) []*engine.Value {
	if len(ret.Args) == 1 {
		return []*engine.Value{st.Result}
	}
	return st.Result.Parts
}
