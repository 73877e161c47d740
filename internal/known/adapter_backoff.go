package known

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

func cenkaltiAdapter() adapter {
	return adapter{calls: libraryFuncs{"NewTicker": {newBackoffTicker, engine.Waits}}}
}

// newBackoffTicker returns a ticker that follows a policy:
//
//	for range backoff.NewTicker(policy).C {
func newBackoffTicker(c libraryCall) []*state {
	policy := c.arg(0)
	ticks := c.newTimer(tickerSort, c.Ask(policy, "NextBackOff", ir.Duration))
	ticks.Parts = []*value{policy} // a ticker that has a part may be closed, here when the policy says to stop
	return c.Returns(c.fieldsOf(c.qualify("Ticker"), engine.Field{Name: "C", Value: ticks}))
}

func lestrratAdapter() adapter {
	return adapter{calls: libraryFuncs{"Continue": {continueBackoff, engine.Waits}}}
}

// continueBackoff is the condition of this loop. It waits before each turn but the first:
//
//	for b := policy.Start(ctx); backoff.Continue(b); {
func continueBackoff(c libraryCall) []*state {
	controller := c.arg(0).Boxed("")
	if _, seen := c.typeOf(c.own(controller, lib.Parent)); !seen {
		return c.guessAt(nil)
	}
	made := c.Get(c.State, controller, madeAttempts)
	c.Set(c.State, controller, madeAttempts, plusOne(made))
	if made.IsZero() {
		return c.Returns(engine.True)
	}
	c.pause(c.State, c.Site, c.newTimer(timerSort, c.someWait(controller)), true)

	var ended []*state
	if ctx := c.knob(controller, lib.Context); c.stage().Late && c.canEnd(ctx) {
		other := c.on(c.State.Clone())
		other.endBy(ctx)
		ended = other.Returns(engine.Zero)
	}
	retries := c.knob(controller, lib.Limit)
	if retries.Kind == engine.Constant && retries.Num >= float64(lib.NoLimit) {
		return append(ended, c.Returns(engine.True)...)
	}
	return append(ended, c.Returns(engine.Compare(token.LEQ, ir.Int, made, retries))...)
}

func kubernetesWaitAdapter() adapter {
	return adapter{calls: libraryFuncs{
		"Backoff.Step": computes(func(c libraryCall) *value { return c.someWait(c.arg(0)) }),
	}}
}

func failsafeAdapter() adapter {
	return adapter{calls: libraryFuncs{
		"retrypolicy.{,RetryPolicy}Builder.WithDelayFunc": computes(withDelayFunc),
		retryAfterReader: computes(func(c libraryCall) *value { return c.Fresh(c.Site, engine.Hidden|server) }),
	}}
}

// retryAfterReader is failsafe's own delay function. It returns no wait unless the reply has a Retry-After.
const retryAfterReader = "failsafehttp.DelayFunc"

func withDelayFunc(c libraryCall) *value {
	builder, delay := c.arg(0), c.arg(1)
	if delay.Kind == engine.Function && delay.Str == c.qualify(retryAfterReader) {
		c.set(builder, lib.Hints, engine.True)
	} else {
		c.set(builder, lib.Pacer, delay)
	}
	return c.handOver(builder)
}
