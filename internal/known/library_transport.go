package known

import (
	"github.com/retrylint/retrylint/internal/engine"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// forward passes an *http.Request on, as a library's RoundTripper does, and retries it as the knobs say.
func (c libraryCall) forward(does lib.Forward) []*state {
	policy := c.newObject(c.row.Policy, does.Set)
	req := c.keyed(c.knob(policy, lib.Request), c.keyToAdd(policy))
	c.set(policy, lib.Request, req)
	c.prepare(policy)

	// These libraries buffer the body, so that each attempt sends as much of it as the first.
	body := c.Get(c.State, req, requestBody)
	spent := c.spent(body)
	try := func(st *state, ctx *value) []*state {
		d := c.as("forward", roundTrip).on(st)
		if !spent {
			d.refill(body)
		}
		return d.passOn(policy, d.withContext(req, ctx))
	}
	return c.govern(policy, c.Get(c.State, req, requestContext), try, false)
}

// passOn sends a request through what a transport wraps: a RoundTripper, a function, or a whole client.
func (c libraryCall) passOn(policy, req *value) []*state {
	base := c.knob(policy, lib.Base)
	switch {
	case base.IsZero() && c.has(policy, lib.Client):
		return c.do(c.knob(policy, lib.Client), req)
	case base.Kind == engine.Function && base.Type == "":
		return c.Apply(base, []*value{req})
	}
	return c.Invoke(c.orDefaultTransport(base), "RoundTrip", []*value{req})
}

// keyToAdd returns the idempotency key that a transport gives a request which has none. It is zero if there is no such key.
func (c libraryCall) keyToAdd(policy *value) *value {
	switch auto := c.knob(policy, lib.AutoKey); auto.IsSet() {
	case engine.Yes:
		return c.randomValue()
	case engine.Maybe:
		return auto
	}
	return c.knob(policy, lib.Key)
}

// keyed returns a copy of a request that has an idempotency key. If the request has its own, or the key is zero, it returns the request itself.
func (c call) keyed(req, key *value) *value {
	if key.IsZero() || c.describe(req).Key != nil {
		return req
	}
	d := c.as("keyed", c.Sig)
	keyed := d.withContext(req, c.Get(c.State, req, requestContext))
	header := d.cloneHeader(c.Get(c.State, req, requestHeader))
	c.SetEntry(c.State, c.Site, header, engine.Text("idempotency-key"), d.NewList(c.State, d.Site, []*value{key}))
	c.Set(c.State, keyed, requestHeader, header)
	return keyed
}

// clientThrough returns a new *http.Client whose Transport is an object of the library's.
func (c libraryCall) clientThrough(transport *value) *value {
	typ, _ := c.typeOf(transport)
	client := c.Alloc(c.State, c.Site, "client", engine.Zero)
	c.Set(c.State, client, clientType+".Transport", transport.Boxed("*"+c.qualify(typ)))
	return client
}
