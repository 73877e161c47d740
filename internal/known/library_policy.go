package known

import (
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// An attempt runs an operation once, under a context. Each path's result is a value and an error.
type attempt func(st *state, ctx *value) []*state

// govern runs an attempt under the settings of an object, and under the policies that it lists.
func (c libraryCall) govern(obj, ctx *value, try attempt, callback bool) []*state {
	for i, policy := range slices.Backward(c.list(obj, lib.Policies)) {
		inner, layer := try, c.as("policy "+strconv.Itoa(i), c.Sig)
		try = func(st *state, ctx *value) []*state {
			return layer.on(st).eachAlt(policy, func(d call, policy *value) []*state {
				c := libraryCall{d, c.row}
				if _, seen := c.typeOf(policy); !seen {
					return inner(c.State, c.newContext(cancelable, ctx)) // it may be a timeout or a breaker
				}
				return c.govern(policy, ctx, inner, callback)
			})
		}
	}
	if own := c.knob(obj, lib.Context); ctx.IsZero() {
		ctx = own
	} else if !own.IsZero() {
		ctx = engine.Join(ctx, own)
	}
	if after := c.knob(obj, lib.Deadline); !after.IsZero() {
		ctx = c.expire(ctx, after)
	}
	if c.knob(obj, lib.Repeat).IsZero() {
		if limit := c.knob(obj, lib.AttemptLimit); !limit.IsZero() {
			ctx = c.expire(ctx, limit)
		}
		return try(c.State, ctx)
	}
	r := &retrier{libraryCall: c, policy: obj, ctx: ctx, try: try, callback: callback}
	return r.repeat()
}

// runFunc runs a function of the user's under a policy.
func (c libraryCall) runFunc(does lib.Run) []*state {
	obj := c.newObject(c.row.Policy, does.Set)
	sig := &ir.Signature{Args: []ir.Type{{Kind: ir.Function}}, Results: c.Sig.Results}
	if !c.Sig.Fallible() {
		sig.Results = workSignature.Results
	}
	if repeat := lib.Const(c.knob(obj, lib.Repeat).Num); repeat == lib.UntilDone || repeat == lib.Polling {
		sig.Results = []ir.Type{{Kind: ir.Bool}, {Kind: ir.Error}}
	}
	switch does.Pass {
	case lib.PassContext:
		sig.Args = append(sig.Args, ir.Type{Kind: ir.Context})
	case lib.PassAttempt:
		sig.Args = append(sig.Args, ir.Type{Kind: ir.Context}, ir.Type{Kind: ir.Int})
	case lib.PassObject:
		sig.Args = append(sig.Args, ir.Type{Kind: ir.Interface})
	}
	try := func(st *state, ctx *value) []*state {
		d := c.as("func", sig).on(st)
		out := d.Apply(c.valueOf("", does.Func), d.passed(does.Pass, ctx))
		for _, st := range out {
			if len(sig.Results) == 1 {
				st.Result = engine.TupleOf(engine.Zero, st.Result.Each(lastResult))
			}
		}
		return out
	}
	out := c.govern(obj, engine.Zero, try, true)
	if !c.Sig.Fallible() {
		for _, st := range out {
			st.Result = postponed(c.Fresh(c.Site, engine.Hidden), engine.Extract(st.Result, 1))
		}
		return out
	}
	for _, st := range out {
		if len(c.Sig.Results) == 1 {
			st.Result = engine.Extract(st.Result, 1)
		}
	}
	return out
}

func (c libraryCall) passed(what lib.Passing, ctx *value) []*value {
	switch what {
	case lib.PassContext:
		return []*value{ctx}
	case lib.PassAttempt:
		return []*value{ctx, engine.NewUnknown(c.Site.ID(), engine.Hidden|engine.Volatile)}
	case lib.PassObject:
		obj := c.newObject(c.row.Policy, nil)
		c.Store(c.State, c.slot(obj, lib.Context), ctx)
		return []*value{obj}
	}
	return nil
}
