package known

import (
	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// forward passes an *http.Request on. The body is buffered for the attempts after the first.
func (c libraryCall) forward(does lib.Forward) []*state {
	obj := c.newObject(c.row.Policy, does.Set)
	key := c.knob(obj, lib.Key)
	if auto := c.knob(obj, lib.AutoKey); auto.IsSet() == engine.Yes {
		key = c.randomValue()
	} else if !auto.IsZero() {
		key = auto
	}
	req := c.keyed(c.knob(obj, lib.Request), key)
	c.Store(c.State, c.slot(obj, lib.Request), req)
	body := c.Get(c.State, req, requestBody)
	spent := c.spent(body)
	return c.govern(obj, c.Get(c.State, req, requestContext), func(st *state, ctx *value) []*state {
		d := c.as("forward", roundTrip).on(st)
		if !spent {
			d.refill(body)
		}
		next, base := d.withContext(req, ctx), d.knob(obj, lib.Base)
		if client := d.knob(obj, lib.Client); base.IsZero() && !client.IsZero() {
			return d.do(client, next)
		}
		if base.Kind == engine.Function && base.Type == "" {
			return d.Apply(base, []*value{next})
		}
		return d.Invoke(d.orDefaultTransport(base), "RoundTrip", []*value{next})
	}, false)
}

func (c libraryCall) authorize(does lib.Authorize) *value {
	transport := c.newObject(does.Transport, nil)
	client := c.Alloc(c.State, c.Site, "client", engine.Zero)
	if held := heldClient(c.valueOf("", does.Context)); held != nil {
		c.Store(c.State, c.slot(transport, lib.Base), c.Get(c.State, held, clientType+".Transport"))
		c.Set(c.State, client, clientType+".Timeout", c.Get(c.State, held, clientType+".Timeout"))
	}
	c.Set(c.State, client, clientType+".Transport", transport.Boxed("*"+c.qualify(does.Transport)))
	return client
}

// heldClient returns the *http.Client that a context may hold as a value, or nil if it holds none.
func heldClient(ctx *value) *value {
	return ctx.Each(func(ctx *value) *value {
		switch {
		case ctx.IsZero():
			return nil
		case ctx.Type != contextType:
			return ctx.Part("client")
		case ctx.Str == valued && ctx.Parts[1].Type == "*"+clientType:
			return ctx.Parts[1]
		}
		return heldClient(ctx.Base)
	})
}

func (c libraryCall) wrapClient(does lib.WrapClient) *value {
	transport, typ := c.newObject(does.Transport, does.Set), c.qualify(does.Transport)
	if len(c.Sig.Results) > 0 && c.Sig.Results[0].Kind == ir.Function {
		return engine.FunctionNamed(typ+".RoundTrip", transport)
	}
	client := c.Alloc(c.State, c.Site, "client", engine.Zero)
	c.Set(c.State, client, clientType+".Transport", transport.Boxed("*"+typ))
	// It wraps the client as that is now, and counts as made where that was.
	if inner := c.own(transport, lib.Client); inner.Kind == engine.Pointer {
		c.Store(c.State, c.slot(transport, lib.Client), c.as("inner", c.Sig).clone(inner))
		client.Site = inner.Site
	}
	return client
}

// keyed returns a copy of a request that has an idempotency key: its own, or else the one given.
func (c call) keyed(req, key *value) *value {
	if key.IsZero() || c.describe(req).Key != nil {
		return req
	}
	d := c.as("keyed", c.Sig)
	keyed, header := d.withContext(req, c.Get(c.State, req, requestContext)), d.cloneHeader(c.Get(c.State, req, requestHeader))
	c.SetEntry(c.State, c.Site, header, engine.Text("idempotency-key"), d.NewList(c.State, d.Site, []*value{key}))
	c.Set(c.State, keyed, requestHeader, header)
	return keyed
}

// needsKey reports whether a request may be a POST or a PATCH, and is not known to have a key.
func (c call) needsKey(req *value) bool {
	r := c.describe(req)
	return r.Key == nil && r.Writes()
}
