package known

import (
	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

func retrykitAdapter() adapter {
	return adapter{
		calls: libraryFuncs{
			"NewClient Bounded Keyed": computes(newKitClient),
			"BoundedFunc": computes(func(c libraryCall) *value {
				return engine.FunctionNamed(c.qualify("transport.RoundTrip"), newKitTransport(c))
			}),
			"KeyedRequest": computes(func(c libraryCall) *value { return c.keyed(c.arg(1), c.arg(0)) }),
			"unapplied":    computes(isUnapplied),
		},
		prepare: spareUnkeyedWrite,
	}
}

// newKitTransport makes the transport that the row describes for the function which is called.
func newKitTransport(c libraryCall) *value { return c.compute(c.row.Call(ir.Last(c.Name))) }

// newKitClient returns an *http.Client that sends through one of retrykit's transports.
func newKitClient(c libraryCall) *value {
	transport := newKitTransport(c)
	client := c.clientThrough(transport)
	// A client that wraps another keeps it as it is now, and counts as made where that was.
	if inner := c.own(transport, lib.Client); inner.Kind == engine.Pointer {
		c.set(transport, lib.Client, c.as("inner", c.Sig).clone(inner))
		client.Site = inner.Site
	}
	return client
}

// spareUnkeyedWrite has a POST or a PATCH with no key retried only after a failure that cannot have been applied.
func spareUnkeyedWrite(c libraryCall, policy *value) {
	if !c.has(policy, lib.RetryIf) {
		return
	}
	if req := c.describe(c.knob(policy, lib.Request)); req.Writes() && req.Key == nil {
		c.override(policy, lib.RetryIf, engine.FunctionNamed(c.qualify("unapplied")))
	}
}

// isUnapplied reports, of a response and an error, whether the server cannot have taken the request.
func isUnapplied(c libraryCall) *value {
	if s, err := c.stage(), c.arg(1); s.watches() && err.Has(engine.Reply) {
		s.examined(err, false)
		return engine.Boolean(s.Outcome == Refused)
	}
	return c.compute(c.row.Call("refuses"))
}
