package handler

import (
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/known/serve"
	"github.com/retrylint/retrylint/internal/known/store"
)

// Call implements [engine.Observer]. It decides how a function in sight is run.
func (d *delivery) Call(c *engine.Call, callee *engine.Code) []*state {
	s, mentions := storyOf(c.State), d.mentionsKey(callee.Name)
	wrapsHandler := slices.ContainsFunc(c.Args, isFunction) || serve.Handles(callee.Params)
	// next(w, r), or h.ServeHTTP(w, r)
	indirect := c.Site.Instr.Op != ir.Call || ir.Last(c.Site.Instr.Name) == "ServeHTTP"
	isNext := indirect && !mentions && serve.PassesOn(c.Name, c.Sig)
	switch {
	case known.Logs(c.Name) && !wrapsHandler:
		return succeed(c, 0)
	case isNext && s.gated():
		return d.next(c)
	case refuses(c):
		return refuse(c)
	case asksStatus(c) && !callee.Own && s.nextStatus() != nil:
		return d.answer(c) // a library's wrapper of the writer
	}
	d.exposed[c.Site.ID()] = endsWithRequest(contextOf(c))

	// Until the key has been found, a parameter that is named for one is the key.
	if c.Frame.Depth == 0 || !s.gated() {
		c.Args = slices.Clone(c.Args)
		for i, t := range callee.Params {
			c.Args[i] = d.read(callee.Vars[i], t.Kind, c.Args[i])
		}
	}

	// A callee that cannot lead to the store gets only a helper's budget.
	follow := (*engine.Call).Consult
	if mentions || wrapsHandler || d.keyIn(c.State, c.Args...) != 0 {
		follow = (*engine.Call).Follow
	}
	if !s.gated() || !c.Sig.Fallible() {
		return follow(c, callee)
	}
	return d.step(c, callee, follow)
}

// refuses reports whether a call turns a message down: "msg.Nack()", or "msg.Reject(requeue)".
func refuses(c *engine.Call) bool {
	label := labelOf(c)
	return serve.JobOf(label) == serve.Refuses || label == "Reject" && c.TypeOf(len(c.Args)-1).Kind == ir.Bool
}

// refuse runs a call that turns a message down. That passes a failure on, unless its last argument says not to requeue.
func refuse(c *engine.Call) []*state {
	last := len(c.Args) - 1
	drops := last >= 0 && c.TypeOf(last).Kind == ir.Bool && c.Args[last].IsZero()
	if s := storyOf(c.State); s.failed() && !drops {
		s.passedOn = c.Site
	}
	return succeed(c, 0)
}

func isFunction(v *value) bool { return v.Kind == engine.Function }

// step runs a fallible callee that comes after a gate. If that turns out neither to use
// the store nor to have steps of its own, the run is dropped, and the call counts as one step of work.
func (d *delivery) step(c *engine.Call, callee *engine.Code, follow func(*engine.Call, *engine.Code) []*state) []*state {
	before := c.State.Clone()
	was := storyOf(before)
	keyed := slices.ContainsFunc(c.Args, func(arg *value) bool { return arg.Kind == engine.Unknown && arg.Has(anyKey) })
	out := follow(c, callee)
	stores, works := false, false
	for _, st := range out {
		s := storyOf(st)
		accesses := slices.ContainsFunc(s.events[len(was.events):], func(e Event) bool { return e.Verb != Work })
		protects := s.inTx != was.inTx || !slices.Equal(s.held, was.held)
		stores = stores || accesses || protects
		works = works || len(s.events) > len(was.events) || len(s.tasks) > len(was.tasks)
	}
	switch {
	case stores, !works && isChore(c):
		return out
	case !works:
		return d.attempt(c.On(before))
	}

	// If the callee was given the key, so was the work in it.
	for _, st := range out {
		s := storyOf(st)
		s.events = slices.Clone(s.events)
		for i := len(was.events); i < len(s.events); i++ {
			s.events[i].Keyed = s.events[i].Keyed || keyed && !s.events[i].Next
		}
	}
	return out
}

// isChore reports whether a fallible call is no work: it decodes, checks, builds or answers.
func isChore(c *engine.Call) bool {
	switch job := serve.JobOf(labelOf(c)); {
	case job == serve.Chore, job == serve.Refuses:
		return true
	case job == serve.Builds && len(c.Sig.Results) > 1: // order, err := NewOrder(body)
		return true
	case slices.ContainsFunc(c.Args, store.IsReply): // order, err := scanOrder(row)
		return true
	}
	// err := writeJSON(w, order)
	return slices.ContainsFunc(c.Sig.Args, serve.Responds) && !serve.Handles(c.Sig.Args)
}

// attempt runs a fallible call as one step of work.
func (d *delivery) attempt(c *engine.Call) []*state {
	e := Event{Name: nameOf(c), InTx: d.usesTx(c), Looks: serve.JobOf(labelOf(c)) == serve.Looks, Keyed: d.keyIn(c.State, c.Args...) != 0}
	return d.work(c, e, func(c *engine.Call, failed bool) []*state {
		if failed {
			return fail(c, 0)
		}
		expose(c)
		return succeed(c, 0)
	})
}

func nameOf(c *engine.Call) string {
	if label := labelOf(c); label != ir.Last(c.Name) {
		return label
	}
	return known.ShortName(c.Name)
}

// work notes a step of work. The function run gives the call its results, of a success or of a failure.
func (d *delivery) work(c *engine.Call, e Event, run func(c *engine.Call, failed bool) []*state) (out []*state) {
	s := storyOf(c.State)
	if !s.gated() {
		return run(c, false)
	}
	e.Verb, e.Site, e.task = Work, c.Site, engine.HashText(e.task, e.Name)
	s.tasks = with(s.tasks, e.task)
	d.reach(s)
	if len(s.tests) > 0 {
		d.admitted[e.task] = append(d.admitted[e.task], s.tests)
		s.tests = nil
	}

	// A step that has failed goes on failing, if it is retried.
	if s.any(func(x Event) bool { return x.Failed && x.Site.Same(c.Site) }) {
		return run(c, true)
	}
	// In the first delivery it also fails, on a path of its own. Of several steps in a row, the first stands for all.
	firstInRow := s.events[len(s.events)-1].Verb != Work
	if d.first == nil && firstInRow && !s.failed() {
		other, failure := c.State.Clone(), e
		failure.Failed = true
		storyOf(other).add(failure)
		out = run(c.On(other), true)
	}
	s.add(e)
	return append(run(c, false), out...)
}

// next runs the next handler. It answers 200 or 500, through whatever the code has put around the writer.
func (d *delivery) next(c *engine.Call) []*state {
	return d.work(c, Event{Name: "the next handler", Next: true, InTx: storyOf(c.State).inTx}, func(c *engine.Call, failed bool) (out []*state) {
		status, end := 200, succeed
		if failed {
			status, end = 500, fail
		}
		for _, st := range respond(c, status) {
			storyOf(st).answer(status, c.Site)
			out = append(out, end(c.On(st), 0)...)
		}
		return out
	})
}

// respond writes a status and a body to the writer that the next handler is given.
func respond(c *engine.Call, status int) (out []*state) {
	writer := storyOf(c.State).writer
	for i, arg := range c.Args {
		if c.TypeOf(i) == serve.Writer {
			writer = arg
		}
	}
	if writer == nil {
		return []*state{c.State}
	}
	writeHeader := &ir.Signature{Args: []ir.Type{serve.Writer, {Kind: ir.Int}}}
	write := &ir.Signature{Args: []ir.Type{serve.Writer, {Kind: ir.Bytes}}, Results: []ir.Type{{Kind: ir.Int}, {Kind: ir.Error}}}
	body := engine.NewUnknown(c.Site.ID(), engine.Hidden).NotZero()
	for _, st := range c.As("status", writeHeader).Invoke(writer, "WriteHeader", []*value{engine.Number(float64(status))}) {
		out = append(out, c.On(st).As("body", write).Invoke(writer, "Write", []*value{body})...)
	}
	return out
}

// nextStatus returns the status that the next handler has answered with, or nil if it has not run.
func (s *story) nextStatus() *value {
	for _, e := range slices.Backward(s.events) {
		if e.Next && e.Failed {
			return engine.Number(500)
		} else if e.Next {
			return engine.Number(200)
		}
	}
	return nil
}

// succeed ends a call with unknown results that have some taints, and no error.
func succeed(c *engine.Call, taint engine.Taint) []*state {
	results := make([]*value, len(c.Sig.Results))
	for i, t := range c.Sig.Results {
		results[i] = engine.NewUnknown(engine.Hash(c.Site.ID(), uint64(i)), engine.Hidden|taint)
		switch {
		case t.Kind == ir.Error:
			results[i] = engine.Zero
		case t == serve.Request:
			results[i].Taint = engine.Given // the framework's own
		case t.Kind == ir.Context && serve.PassesContext(ir.Last(c.Name)):
			results[i].Taint |= contextOf(c).Taint & (ofRequest | inTx)
		}
	}
	return c.Returns(results...)
}

// fail ends a call with an error, if it can return one.
func fail(c *engine.Call, taint engine.Taint) []*state {
	if !c.Sig.Fallible() {
		return succeed(c, 0)
	}
	results := slices.Repeat([]*value{engine.Zero}, len(c.Sig.Results))
	results[len(results)-1] = engine.NewUnknown(engine.HashText(c.Site.ID(), "error"), engine.Hidden|taint).NotZero()
	return c.Returns(results...)
}

// expose notes that a call out of sight may have filled in what its arguments point to.
func expose(c *engine.Call) {
	for i, arg := range c.Args {
		t := c.TypeOf(i)
		points := t.Kind == ir.Interface || t.Kind == ir.Pointer
		ofServer := serve.Responds(t) || t == serve.Request
		if i > 0 && points && !ofServer {
			c.Obscure(c.State, arg, engine.Hidden)
		}
	}
}
