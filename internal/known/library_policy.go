package known

import (
	"cmp"
	"go/token"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// An attempt runs an operation once, under a context. The result of each path is a value and an error.
type attempt func(st *state, ctx *value) []*state

// govern runs an attempt under the knobs of a policy, which may give it a deadline and may retry it.
// The attempt is a callback if it is a function of the user's, and not a request that the library sends.
func (c libraryCall) govern(policy, ctx *value, try attempt, callback bool) []*state {
	for i, inner := range slices.Backward(c.list(policy, lib.Policies)) {
		try = c.as("policy "+strconv.Itoa(i), c.Sig).wrap(inner, try, callback)
	}
	switch own := c.knob(policy, lib.Context); {
	case ctx.IsZero():
		ctx = own
	case !own.IsZero():
		ctx = engine.Join(ctx, own)
	}
	ctx = c.limited(ctx, c.knob(policy, lib.Deadline))
	if !c.has(policy, lib.Repeat) {
		return try(c.State, c.limited(ctx, c.knob(policy, lib.AttemptLimit)))
	}
	r := &retrier{libraryCall: c, policy: policy, ctx: ctx, try: try, callback: callback}
	return r.repeat()
}

// wrap returns an attempt that runs another under one policy of a list, as in failsafe.With(retry, timeout).
func (c libraryCall) wrap(policy *value, try attempt, callback bool) attempt {
	return func(st *state, ctx *value) []*state {
		return c.on(st).eachAlt(policy, func(d call, policy *value) []*state {
			c := libraryCall{d, c.row}
			if _, seen := c.typeOf(policy); !seen {
				return try(c.State, c.newContext(cancelable, ctx)) // it may be a timeout or a breaker
			}
			return c.govern(policy, ctx, try, callback)
		})
	}
}

// limited returns a context that ends after a time limit. If the limit is zero, it returns the context itself.
func (c call) limited(ctx, limit *value) *value {
	if limit.IsZero() {
		return ctx
	}
	return c.expire(ctx, limit)
}

// runFunc runs a function of the user's under a policy.
func (c libraryCall) runFunc(does lib.Run) []*state {
	policy := c.newObject(c.row.Policy, does.Set)
	sig := c.callbackSignature(does.Pass, policy)
	try := func(st *state, ctx *value) []*state {
		d := c.as("func", sig).on(st)
		out := d.Apply(c.valueOf("", does.Func), d.passed(does.Pass, ctx))
		if len(sig.Results) == 1 {
			onlyErrors(out)
		}
		return out
	}
	out := c.govern(policy, engine.Zero, try, true)
	for _, st := range out {
		switch err := engine.Extract(st.Result, 1); {
		case !c.Sig.Fallible():
			st.Result = postponed(c.Fresh(c.Site, engine.Hidden), err) // as RunAsync returns
		case len(c.Sig.Results) == 1:
			st.Result = err
		}
	}
	return out
}

// callbackSignature returns the signature of the function that the user gives to a library's retry.
func (c libraryCall) callbackSignature(pass lib.Passing, policy *value) *ir.Signature {
	sig := &ir.Signature{Args: []ir.Type{{Kind: ir.Function}}, Results: c.Sig.Results}
	switch repeat := lib.Const(c.knob(policy, lib.Repeat).Num); {
	case repeat == lib.UntilDone || repeat == lib.Polling:
		sig.Results = []ir.Type{{Kind: ir.Bool}, {Kind: ir.Error}}
	case !c.Sig.Fallible():
		sig.Results = errorSignature.Results
	}
	switch pass {
	case lib.PassContext:
		sig.Args = append(sig.Args, ir.Type{Kind: ir.Context})
	case lib.PassAttempt:
		sig.Args = append(sig.Args, ir.Type{Kind: ir.Context}, ir.Type{Kind: ir.Int})
	case lib.PassObject:
		sig.Args = append(sig.Args, ir.Type{Kind: ir.Interface})
	}
	return sig
}

// passed returns the arguments that a library's retry gives to the user's function.
func (c libraryCall) passed(what lib.Passing, ctx *value) []*value {
	switch what {
	case lib.PassContext:
		return []*value{ctx}
	case lib.PassAttempt:
		return []*value{ctx, engine.NewUnknown(c.Site.ID(), engine.Hidden|engine.Volatile)}
	case lib.PassObject:
		obj := c.newObject(c.row.Policy, nil)
		c.set(obj, lib.Context, ctx)
		return []*value{obj}
	}
	return nil
}

// These are the signatures of the user's functions that a library calls, as far as they matter.
var (
	errorSignature = &ir.Signature{Results: []ir.Type{{Kind: ir.Error}}}
	testSignature  = &ir.Signature{Results: []ir.Type{{Kind: ir.Bool}}}
	workSignature  = &ir.Signature{Args: []ir.Type{{Kind: ir.Function}}, Results: errorSignature.Results}
)

// onlyErrors turns the results of a function of the user's into those of an attempt: no value, and the function's error.
func onlyErrors(out []*state) []*state {
	for _, st := range out {
		st.Result = engine.TupleOf(engine.Zero, st.Result.Each(lastResult))
	}
	return out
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

// ask calls a function for its result alone, and drops its effects.
func (c call) ask(role string, fn *value, args ...*value) *value {
	out := c.as(role, &ir.Signature{Results: []ir.Type{{}}}).on(c.State.Clone()).Apply(fn, args)
	for _, st := range out {
		c.State.Recall(st) // the result may point to objects that the function has made
	}
	return cmp.Or(engine.ResultOf(out), c.Fresh(c.Site, engine.Hidden))
}

// split separates the paths on which a condition holds from those on which it does not.
func (c call) split(states []*state, cond *value) (holds, fails []*state) {
	for _, st := range states {
		sides := c.Fork(st, cond)
		if sides[0] != nil {
			holds = append(holds, sides[0])
		}
		if sides[1] != nil {
			fails = append(fails, sides[1])
		}
	}
	return holds, fails
}

// isError returns the condition err != nil.
func isError(err *value) *value { return engine.Compare(token.NEQ, ir.Error, err, engine.Zero) }
