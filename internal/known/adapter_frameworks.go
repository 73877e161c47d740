package known

import (
	"go/token"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

func temporalAdapter() adapter {
	return adapter{calls: libraryFuncs{"workflow.Sleep": {effects: engine.Waits, run: func(c libraryCall) []*state {
		c.pause(c.State, c.Site, c.newTimer(timerSort, c.arg(-1)), true)
		// The workflow may be cancelled from outside at any time.
		return append(c.cancelled(c.Fresh(c.Site, engine.Hidden)), c.Returns(engine.Zero)...)
	}}}}
}

// terraformAdapter has the retry of both versions of the plugin SDK:
//
//	retry.RetryContext(ctx, timeout, func() *retry.RetryError {
//		if err := create(); err != nil {
//			return retry.RetryableError(err)
//		}
//		return nil
//	})
func terraformAdapter() adapter {
	const packages = "helper/{resource,retry}."
	return adapter{calls: libraryFuncs{
		packages + "Retry{,Context}":   {retryTerraform, retriesCallback},
		packages + "RetryableError":    computes(func(c libraryCall) *value { return newRetryError(c, isError(c.arg(0))) }),
		packages + "NonRetryableError": computes(func(c libraryCall) *value { return newRetryError(c, engine.Zero) }),
	}}
}

func newRetryError(c libraryCall, retryable *value) *value {
	typ := c.qualify(c.row.Relative("RetryError"))
	if len(c.Sig.Results) == 1 {
		typ = c.Sig.Results[0].Name // one package has an alias of the other's type
	}
	return c.fieldsOf(typ, engine.Field{Name: "Err", Value: c.arg(0)}, engine.Field{Name: "Retryable", Value: retryable})
}

var retryFuncSignature = &ir.Signature{Args: []ir.Type{{Kind: ir.Function}}, Results: []ir.Type{{Kind: ir.Pointer}}}

func retryTerraform(c libraryCall) []*state {
	policy := c.newObject("policy", lib.Knobs{
		lib.Repeat: lib.UntilDone, lib.Endless: lib.Const(1), lib.Exhaust: lib.Const(1), lib.Elapsed: lib.Arg(-2),
		lib.Wait: lib.Const(500 * time.Millisecond), lib.Factor: lib.Const(2), lib.Ceiling: lib.Const(10 * time.Second),
	})
	if len(c.Args) == 3 {
		c.set(policy, lib.Context, c.arg(0))
	}
	try := func(st *state, _ *value) (out []*state) {
		for _, st := range c.as("func", retryFuncSignature).on(st).Apply(c.arg(-1), nil) {
			out = append(out, judgeRetryError(c.on(st), st.Result)...)
		}
		return out
	}
	out := c.govern(policy, engine.Zero, try, true)
	for _, st := range out {
		st.Result = engine.Extract(st.Result, 1)
	}
	return out
}

// judgeRetryError turns a *RetryError into the results of an attempt: whether it is done, and an error that ends the retry.
func judgeRetryError(c libraryCall, result *value) []*state {
	failed, done := c.split([]*state{c.State}, engine.Compare(token.NEQ, ir.Pointer, result, engine.Zero))
	for _, st := range done {
		st.Result = engine.TupleOf(engine.True, engine.Zero)
	}
	result = engine.Narrow(result, engine.Zero, ir.Pointer, false)
	for _, st := range failed {
		again, final := c.split([]*state{st}, c.on(st).field(result, "Retryable"))
		for _, st := range again {
			st.Result = engine.TupleOf(engine.Zero, engine.Zero)
		}
		for _, st := range final {
			st.Result = engine.TupleOf(engine.Zero, c.on(st).field(result, "Err").NotZero())
		}
		done = slices.Concat(done, again, final)
	}
	return done
}

// goKitAdapter has the retry of package lb, which makes its attempts with no wait between them:
//
//	endpoint = lb.Retry(3, time.Second, balancer)
//
// The endpoint is mostly stored and called out of sight, so the retry is run where it is made.
func goKitAdapter() adapter {
	retries := func(balancer lib.Arg, knobs lib.Knobs) libraryFunc {
		knobs[lib.Repeat] = lib.OnFailure
		return libraryFunc{effects: retriesCallback, run: func(c libraryCall) []*state {
			endpoint := engine.Extract(c.ask("balancer", engine.FunctionNamed(c.qualify("Balancer.Endpoint"), c.arg(int(balancer)))), 0)
			request := c.Fresh(c.Site, engine.Given)
			return c.register(c.newObject("policy", knobs), func(st *state, ctx *value) []*state {
				return c.as("endpoint", endpointSignature).on(st).Apply(endpoint, []*value{ctx, request})
			})
		}}
	}
	return adapter{calls: libraryFuncs{
		"Retry":             retries(2, lib.Knobs{lib.Limit: lib.Arg(0), lib.Deadline: lib.Arg(1)}),
		"RetryWithCallback": retries(1, lib.Knobs{lib.Limit: lib.Unknown{}, lib.Deadline: lib.Arg(0), lib.AbortIf: lib.Unknown{}, lib.Pacer: lib.Unknown{}}),
	}}
}

var endpointSignature = &ir.Signature{
	Args:    []ir.Type{{Kind: ir.Function}, {Kind: ir.Context}, {Kind: ir.Interface}},
	Results: []ir.Type{{Kind: ir.Interface}, {Kind: ir.Error}},
}

// asynqAdapter has the errors by which a handler says that its task is not to be run again.
func asynqAdapter() adapter {
	return adapter{calls: libraryFuncs{"skipped": computes(func(c libraryCall) *value {
		skips := c.errorIs(c.arg(-1), engine.Sentinel(c.qualify("SkipRetry")))
		if !skips.IsZero() {
			return skips
		}
		return c.errorIs(c.arg(-1), engine.Sentinel(c.qualify("RevokeTask")))
	})}}
}

// collectorAdapter has the option that turns an exporter's retry on. A config that is out of sight has it on, as the default does.
func collectorAdapter() adapter {
	return adapter{calls: libraryFuncs{"exporter/exporterhelper.WithRetry": computes(func(c libraryCall) *value {
		if c.field(c.arg(0), "Enabled").IsZero() {
			return c.newObject(optionObject, nil)
		}
		return c.newOption(lib.Repeat, c.valueOf(lib.Repeat, lib.OnFailure))
	})}}
}
