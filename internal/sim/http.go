package sim

import (
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
)

const (
	clientType    = "net/http.Client"
	transportType = "net/http.Transport"
	responseType  = "net/http.Response"
	headerType    = "net/http.Header"

	defaultClient    = "net/http.DefaultClient"
	defaultTransport = "net/http.DefaultTransport"
	responseStatus   = responseType + ".StatusCode"
)

// seedDefaults makes net/http's default client and transport.
func (m *Machine) seedDefaults() {
	object := func(name string) *value {
		obj := hashText(14, name) | madeHere
		m.rest[obj] = zero
		return &value{kind: pointer, id: obj, obj: obj}
	}
	m.defaults = map[string]*value{
		defaultClient:        object(defaultClient),
		defaultTransport:     object(defaultTransport).boxed("*" + transportType),
		"net/http.NoBody":    zero,
		"crypto/rand.Reader": randomReader,
	}
}

func httpTable() table {
	t := table{
		clientType + ".Do":           {traits: sends, run: func(c *call) []*state { return c.do(c.args[0], c.args[1]) }},
		transportType + ".RoundTrip": {traits: sends, run: func(c *call) []*state { return c.wire(c.args[0], c.args[1], true) }},
		transportType + ".Clone":     plain(func(c *call) *value { return c.alloc(c.st, c.site, "", c.peek(c.st, c.args[0])) }),
	}
	for name, method := range map[string]string{"Get": http.MethodGet, "Head": http.MethodHead, "Post": http.MethodPost, "PostForm": http.MethodPost} {
		send := func(c *call, client *value, args []*value) []*state {
			body := zero
			if len(args) > 1 {
				body = args[len(args)-1]
			}
			return c.do(client, c.newRequest(zero, text(method), args[0], body))
		}
		t[clientType+"."+name] = native{traits: sends, run: func(c *call) []*state { return send(c, c.args[0], c.args[1:]) }}
		t["net/http."+name] = native{traits: sends, run: func(c *call) []*state {
			client := c.peek(c.st, globalNamed(defaultClient)).copy()
			client.site = c.site
			return send(c, client, c.args)
		}}
	}
	return t
}

var roundTrip = &ir.Signature{
	Args:    []ir.Type{{Kind: ir.Interface, Name: "net/http.RoundTripper"}, {Kind: ir.Pointer, Name: "*" + requestType}},
	Results: []ir.Type{{Kind: ir.Pointer, Name: "*" + responseType}, {Kind: ir.Error}},
}

// do is Client.Do. The client and its Timeout travel in the request's context.
func (c *call) do(client, req *value) []*state {
	req = c.unaltered(req)
	return c.eachAlt(client, func(c *call, client *value) []*state {
		ctx := c.newContext(ofClient, c.get(c.st, req, requestContext), client)
		if client.kind != pointer {
			return c.wire(client, c.withContext(req, ctx), true)
		}
		if timeout := c.get(c.st, c.adopt(client), clientType+".Timeout"); !timeout.isZero() {
			ctx = c.expire(ctx, timeout)
		}
		transport := c.orDefaultTransport(c.get(c.st, client, clientType+".Transport"))
		return c.as("", roundTrip).invoke(transport, "RoundTrip", []*value{c.withContext(req, ctx)})
	})
}

func (c *call) orDefaultTransport(transport *value) *value {
	return transport.each(func(t *value) *value {
		if t.isZero() {
			return c.peek(c.st, globalNamed(defaultTransport))
		}
		return t
	})
}

// exchange stands in for code out of sight that turns a request into a response.
// A Do is taken to be a client's, which adds no headers.
func (c *call) exchange(method string) []*state {
	i := min(requestArg(c.sig), len(c.args)-1)
	if len(c.args) > len(c.sig.Args) {
		i = len(c.args) - 1
	}
	sender := derive("sender", c.args[0])
	if !c.args[0].has(given) || method != "Do" {
		sender.taint |= hidden
	}
	return c.wire(sender, c.args[i], method == "Do")
}

// wire sends a request through a transport, or through a client of which nothing is known.
func (c *call) wire(through, req *value, asIs bool) []*state {
	if c.st.ended && c.canEnd(c.get(c.st, req, requestContext)) {
		return c.returns(zero, c.endedError())
	}
	r := c.describe(req)
	r.Unsure = r.Unsure || !asIs
	if through.kind == pointer {
		c.inspectTransport(r, through)
	} else {
		r.CallersClient = through.has(given) && !through.has(hidden)
		r.Guarded = !r.CallersClient
	}
	r.Guarded = r.Guarded || c.raced() || c.peek(c.st, req).own(requestType+".Cancel") != nil
	if s := c.run.survey; s != nil {
		s.watcher.Send(c.site, r)
	}
	outcome, answer := c.perform(Op{Kind: HTTP}, r)
	c.spend(c.get(c.st, req, requestBody))
	return append(c.cancelled(c.get(c.st, req, requestContext)), c.respond(outcome, answer, req)...)
}

func (c *call) inspectTransport(r *Request, transport *value) {
	if limit := c.get(c.st, transport, transportType+".ResponseHeaderTimeout"); !limit.isZero() {
		r.Deadlines = append(r.Deadlines, Deadline{c.site, limit.most(), c.epoch})
	}
	for _, name := range []string{".Dial", ".DialContext", ".DialTLSContext"} {
		for _, dial := range c.get(c.st, transport, transportType+name).alts() {
			if fn := c.named(dial.str); dial.kind == function && fn != nil {
				r.Local = r.Local || slices.Contains(fn.Consts, ir.Const{Str: "unix"})
				r.Guarded = r.Guarded || wrapsConn(fn)
			}
		}
	}
}

// wrapsConn reports whether a dial function sets a deadline, or returns a connection of its own that may.
func wrapsConn(dial *code) bool {
	for in := range dial.Instrs() {
		if in.IsCall() && strings.HasSuffix(in.Name, "Deadline") || in.Op == ir.Alloc && in.Type.Kind == ir.Struct && strings.Contains(strings.ToLower(in.Type.Name), "conn") {
			return true
		}
	}
	return false
}

// raced reports whether the call runs in a goroutine whose starter can give up on it, by a select.
func (c *call) raced() bool {
	for site := range c.site.Stack() {
		if site.Instr.Mode&ir.Go == 0 {
			continue
		}
		for in := range site.Func.Instrs() {
			if in.Op == ir.Select && in.Mode&ir.NonBlocking == 0 && len(in.Args) > 1 && in.Source.Line > site.Source.Line {
				return true
			}
		}
	}
	return false
}
