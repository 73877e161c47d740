package sim

import (
	"github.com/retrylint/retrylint/internal/ir"
	lib "github.com/retrylint/retrylint/internal/known/library"
)

// forward passes an *http.Request on. The body is buffered for the attempts after the first.
func (c libraryCall) forward(does lib.Forward) []*state {
	obj := c.newObject(c.row.Policy, does.Set)
	key := c.knob(obj, lib.Key)
	if auto := c.knob(obj, lib.AutoKey); auto.isSet() == yes {
		key = c.randomValue()
	} else if !auto.isZero() {
		key = auto
	}
	req := c.keyed(c.knob(obj, lib.Request), key)
	c.store(c.st, c.slot(obj, lib.Request), req)
	body := c.get(c.st, req, requestBody)
	spent := c.spent(body)
	return c.govern(obj, c.get(c.st, req, requestContext), func(st *state, ctx *value) []*state {
		d := c.as("forward", roundTrip).on(st)
		if !spent {
			d.refill(body)
		}
		next, base := d.withContext(req, ctx), d.knob(obj, lib.Base)
		if client := d.knob(obj, lib.Client); base.isZero() && !client.isZero() {
			return d.do(client, next)
		}
		if base.kind == function && base.typ == "" {
			return d.apply(base, []*value{next})
		}
		return d.invoke(d.orDefaultTransport(base), "RoundTrip", []*value{next})
	}, false)
}

func (c libraryCall) authorize(does lib.Authorize) *value {
	transport := c.newObject(does.Transport, nil)
	client := c.alloc(c.st, c.site, "client", zero)
	if held := heldClient(c.valueOf("", does.Context)); held != nil {
		c.store(c.st, c.slot(transport, lib.Base), c.get(c.st, held, clientType+".Transport"))
		c.set(c.st, client, clientType+".Timeout", c.get(c.st, held, clientType+".Timeout"))
	}
	c.set(c.st, client, clientType+".Transport", transport.boxed("*"+c.qualify(does.Transport)))
	return client
}

// heldClient returns the *http.Client that a context may hold as a value, or nil if it holds none.
func heldClient(ctx *value) *value {
	return ctx.each(func(ctx *value) *value {
		switch {
		case ctx.isZero():
			return nil
		case ctx.typ != contextType:
			return ctx.part("client")
		case ctx.str == valued && ctx.parts[1].typ == "*"+clientType:
			return ctx.parts[1]
		}
		return heldClient(ctx.base)
	})
}

func (c libraryCall) wrapClient(does lib.WrapClient) *value {
	transport, typ := c.newObject(does.Transport, does.Set), c.qualify(does.Transport)
	if len(c.sig.Results) > 0 && c.sig.Results[0].Kind == ir.Function {
		return functionNamed(typ+".RoundTrip", transport)
	}
	client := c.alloc(c.st, c.site, "client", zero)
	c.set(c.st, client, clientType+".Transport", transport.boxed("*"+typ))
	// It wraps the client as that is now, and counts as made where that was.
	if inner := c.own(transport, lib.Client); inner.kind == pointer {
		c.store(c.st, c.slot(transport, lib.Client), c.as("inner", c.sig).clone(inner))
		client.site = inner.site
	}
	return client
}

// keyed returns a copy of a request that has an idempotency key: its own, or else the one given.
func (c *call) keyed(req, key *value) *value {
	if key.isZero() || c.describe(req).Key != nil {
		return req
	}
	d := c.as("keyed", c.sig)
	keyed, header := d.withContext(req, c.get(c.st, req, requestContext)), d.cloneHeader(c.get(c.st, req, requestHeader))
	c.setEntry(c.st, c.site, header, text("idempotency-key"), d.newList(c.st, d.site, []*value{key}))
	c.set(c.st, keyed, requestHeader, header)
	return keyed
}

// needsKey reports whether a request may be a POST or a PATCH, and is not known to have a key.
func (c *call) needsKey(req *value) bool {
	r := c.describe(req)
	return r.Key == nil && r.Writes()
}
