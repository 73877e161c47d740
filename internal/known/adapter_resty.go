package known

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

func resty2Adapter() adapter {
	return adapter{
		calls:   libraryFuncs{"Client.Transport": computes(restyTransport)},
		setters: "Client.Transport",
		prepare: func(c libraryCall, policy *value) {
			raiseCeiling(c, policy)
			// The error of an OnAfterResponse hook is retried only if a condition of the user's says so.
			if c.has(policy, lib.After) && !c.has(policy, lib.RetryIf) {
				c.set(policy, lib.RetryOn, engine.Text("refused reset timeout"))
			}
		},
	}
}

// raiseCeiling lets the least wait overrule the greatest, since resty applies it last.
func raiseCeiling(c libraryCall, policy *value) {
	least := c.knob(policy, lib.Wait)
	if engine.Less(c.knob(policy, lib.Ceiling), least) == engine.Yes {
		c.set(policy, lib.Ceiling, least)
	}
}

// restyTransport returns the *http.Transport of a client, for the user's code to change.
func restyTransport(c libraryCall) *value {
	slot := c.slot(c.arg(0), lib.Transport)
	if c.Peek(c.State, slot).IsZero() {
		c.Store(c.State, slot, c.fieldsOf(transportType).Boxed("*"+transportType))
	}
	return c.Peek(c.State, slot).Sharp().Boxed("")
}

// These are the knobs of resty v3 that tell what it retries by default.
const (
	retriesWrites     lib.Knob = "retries writes"
	noDefaultRetrying lib.Knob = "no default conditions"
)

func resty3Adapter() adapter {
	return adapter{
		calls: libraryFuncs{
			"NewWith{,DialerAnd}TransportSettings":        computes(newRestyWithSettings),
			"Client.HTTPTransport":                        computes(restyTransport),
			"{Client,Request}.SetRetryAllowNonIdempotent": modelOf(lib.Set{retriesWrites: lib.Arg(1)}),
			"{Client,Request}.SetRetryDefaultConditions": computes(func(c libraryCall) *value {
				c.override(c.arg(0), noDefaultRetrying, engine.Compare(token.EQL, ir.Bool, c.arg(1), engine.Zero))
				return c.arg(0)
			}),
		},
		setters: "Client.{HTTPTransport,SetRetryAllowNonIdempotent,SetRetryDefaultConditions}",
		prepare: prepareResty3,
	}
}

// newRestyWithSettings makes a client whose transport has the ResponseHeaderTimeout of some TransportSettings.
func newRestyWithSettings(c libraryCall) *value {
	client := c.compute(c.row.Call("New"))
	limit := engine.Field{Name: "ResponseHeaderTimeout", Value: c.field(c.arg(-1), "ResponseHeaderTimeout")}
	c.set(client, lib.Transport, c.fieldsOf(transportType, limit).Boxed("*"+transportType))
	return client
}

// prepareResty3 applies the defaults of resty v3: it retries temporary errors, and never a POST or a PATCH.
func prepareResty3(c libraryCall, policy *value) {
	raiseCeiling(c, policy)
	conditions := c.list(policy, lib.RetryIf)
	if c.knob(policy, noDefaultRetrying).IsSet() != engine.Yes {
		conditions = append(conditions, engine.FunctionNamed(c.qualify("temporary")))
	}
	c.override(policy, lib.RetryIf, c.NewList(c.State, c.Site.As("conditions"), conditions))

	spared := isWriteMethod(c.knob(policy, lib.Method).Str) && !c.has(policy, retriesWrites)
	if spared || len(conditions) == 0 {
		c.override(policy, lib.Repeat, engine.Zero)
	}
}
