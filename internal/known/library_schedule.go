package known

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// schedule runs work as its framework will, here and now. That shows the faults of the framework's retry:
//
//	mux.HandleFunc("charge", charge) // charge is run again after any error
func (c libraryCall) schedule(does lib.Schedule) []*state {
	work := c.valueOf("", does.Work)
	code := c.codeOf(work, does.Method)
	if code == nil {
		return c.scheduleUnseen(does)
	}

	// Frameworks try for ever unless they are given a limit, so one that is not a constant counts as none.
	policy := c.newObject("work", does.Set)
	limit := c.inherited(policy, lib.Limit)
	if limit == nil || limit.Kind != engine.Constant {
		limit = engine.Zero
	}
	c.set(policy, lib.Limit, limit)

	args := c.workArgs(does, code, work)
	try := func(st *state, _ *value) []*state {
		d := c.as("work", workSignature).on(st)
		if work.Kind == engine.Function {
			return onlyErrors(d.Apply(work, args))
		}
		return onlyErrors(d.Invoke(work, does.Method, args))
	}
	if does.Method == "" {
		return c.finish(c.govern(policy, engine.Zero, try, true)) // the caller gets the work's results
	}
	return c.register(policy, try)
}

// register runs work that a call only registers with a framework. The caller goes on as if it had not run.
func (c libraryCall) register(policy *value, try attempt) []*state {
	c.on(c.State.Clone()).govern(policy, engine.Zero, try, true)
	return c.guess(c.summary())
}

// codeOf returns the code of some work, which is a function or a value with a method. It returns nil if that is out of sight.
func (c libraryCall) codeOf(work *value, method string) *engine.Code {
	if work.Kind == engine.Function {
		return c.Named(work.Str)
	}
	return c.Named(strings.TrimPrefix(work.Type, "*") + "." + method)
}

// scheduleUnseen stands in for work that is out of sight. If the caller gets its results, it is one remote operation.
func (c libraryCall) scheduleUnseen(does lib.Schedule) []*state {
	if does.Method != "" {
		return c.guess(c.summary())
	}
	req, _ := c.describeCall(Remote)
	req.Guarded = true
	return c.finish(c.attempt(Op{Kind: Remote, Name: ShortName(c.Name)}, *req, c.newContext(cancelable, engine.Zero)))
}

// workArgs returns what a framework passes to work: a context of its own, and the arguments that it was given for the work.
func (c libraryCall) workArgs(does lib.Schedule, code *engine.Code, work *value) []*value {
	params := code.Params
	given, _ := c.Elements(c.State, c.valueOf("", does.Args))
	switch {
	case work.Kind != engine.Function || isMethodValue(work, code):
		params = params[1:] // the receiver is bound
	case isMethod(code.Name) && !code.IsLiteral():
		given = slices.Insert(given, 0, c.Fresh(c.Site, engine.Hidden)) // (*Activities).Charge takes its receiver first
	}
	args := engine.UnknownArgs(code, len(params))
	for i, t := range params {
		switch {
		case t.Kind == ir.Context:
			args[i] = engine.NewUnknown(args[i].ID, engine.Hidden)
		case len(given) > 0 && t.Kind.Boxed():
			args[i], given = given[0], given[1:]
		case len(given) > 0:
			args[i], given = given[0].Boxed(""), given[1:]
		}
	}
	return args
}
