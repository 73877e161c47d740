package known

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

var workSignature = &ir.Signature{Args: []ir.Type{{Kind: ir.Function}}, Results: []ir.Type{{Kind: ir.Error}}}

// schedule runs work as its framework does. Work that is out of sight is one operation.
func (c libraryCall) schedule(does lib.Schedule) []*state {
	work := c.valueOf("", does.Work)
	name := work.Str
	if does.Method != "" {
		name = strings.TrimPrefix(work.Type, "*") + "." + does.Method
	}
	code := c.Named(name)
	if code == nil || does.Method == "" && work.Kind != engine.Function {
		return c.scheduleUnseen(does)
	}

	obj := c.newObject("work", does.Set)
	limit := c.inherited(obj, lib.Limit)
	if limit == nil || limit.Kind != engine.Constant {
		limit = engine.Zero
	}
	c.Store(c.State, c.slot(obj, lib.Limit), limit)
	args := c.workArgs(does, code, work)
	out := c.govern(obj, engine.Zero, func(st *state, _ *value) (out []*state) {
		d := c.as("work", workSignature).on(st)
		if does.Method != "" {
			out = d.Invoke(work, does.Method, args)
		} else {
			out = d.Apply(work, args)
		}
		for _, st := range out {
			st.Result = engine.TupleOf(engine.Zero, st.Result.Each(lastResult))
		}
		return out
	}, true)
	return c.finish(out)
}

func (c libraryCall) scheduleUnseen(does lib.Schedule) []*state {
	if does.Method != "" {
		return c.guess(c.summary())
	}
	req, _, _ := c.describeCall(Remote)
	req.Guarded = true
	return c.finish(c.attempt(Op{Kind: Remote, Name: ShortName(c.Name)}, *req, c.newContext(cancelable, engine.Zero)))
}

// workArgs returns what a framework passes: a context of its own, and then what it was given, as far as that is in sight.
func (c libraryCall) workArgs(does lib.Schedule, code *engine.Code, work *value) []*value {
	params := code.Params
	if does.Method != "" || !code.IsLiteral() && len(work.Parts) > 0 {
		params = params[1:] // the receiver is bound
	}
	given, _ := c.Elements(c.State, c.valueOf("", does.Args))
	if isMethod(code.Name) && len(params) == len(code.Params) && !code.IsLiteral() {
		given = slices.Insert(given, 0, c.Fresh(c.Site, engine.Hidden)) // a method expression
	}
	args := engine.UnknownArgs(code, len(params))
	for i, t := range params {
		if t.Kind == ir.Context {
			args[i] = engine.NewUnknown(args[i].ID, engine.Hidden)
		} else if len(given) > 0 {
			if args[i], given = given[0], given[1:]; !t.Kind.Boxed() {
				args[i] = args[i].Boxed("")
			}
		}
	}
	return args
}

func lastResult(results *value) *value {
	switch {
	case results.Kind != engine.Tuple:
		return results
	case len(results.Parts) == 0:
		return engine.Zero
	}
	return results.Parts[len(results.Parts)-1]
}
