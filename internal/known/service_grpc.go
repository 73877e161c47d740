package known

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// A unary is a gRPC call on its way through the interceptors.
type unary struct {
	name    string
	send    *engine.Site
	next    int    // the index of the interceptor that comes next
	obj     *value // that has the knobs
	method  *value
	conn    *value
	payload *value // a digest
}

// invoker returns the function by which an interceptor goes on with the call. It has captured that as a thing.
func (u unary) invoker(name string) *value {
	return engine.FunctionNamed(name, &value{
		Kind: engine.Thing, ID: u.send.ID(), Str: u.name, Site: u.send, Num: float64(u.next), Parts: []*value{u.obj, u.method, u.conn, u.payload},
	})
}

// proceed is an invoker. After what it has captured come the context, the method, the request, the reply, the connection and the options.
func (c libraryCall) proceed() []*state {
	v := c.Args[0]
	if v.Kind != engine.Thing || len(c.Args) != 7 {
		return c.guess(c.summary())
	}
	return c.intercept(unary{v.Str, v.Site, int(v.Num), v.Parts[0], v.Parts[1], v.Parts[2], v.Parts[3]}, c.Args[1], c.arg(-1))
}

// invoke is the Invoke of a connection. A stub that calls it is generated, so the send is at the stub's caller.
func (c libraryCall) invoke() []*state {
	if len(c.Args) != 6 {
		return c.guessAt(nil)
	}
	conn, ctx, method, in, reply := c.Args[0], c.Args[1], c.Args[2], c.Args[3], c.Args[4]
	u := unary{name: ShortName(c.Name), send: c.Site, method: method, conn: conn, payload: c.Digest(c.State, "payload", in)}
	if service, name, ok := strings.Cut(strings.TrimPrefix(method.Str, "/"), "/"); ok && method.Kind == engine.Constant {
		if u.name = ir.Last(service) + "." + name; ir.Last(c.Frame.Name) == name && c.Site.Caller != nil {
			u.send = c.Site.Caller
		}
	}
	u.obj, _ = c.settle(nil, c.knobsOf(conn))
	out := c.intercept(u, ctx, c.arg(-1))
	for _, st := range out {
		c.Store(st, reply.Boxed(""), c.answerOn(st))
	}
	return out
}

// stub is the method of a stub that is out of sight.
func (c libraryCall) stub(obj *value) []*state {
	u := unary{name: c.readersName(), send: c.Site, obj: obj, method: engine.Text(ir.Last(c.Name)), conn: c.Args[0]}
	u.payload = c.Digest(c.State, "payload", c.inputs()...)
	_, ctx, _ := c.describeCall(Exchange)
	out := c.intercept(u, ctx, c.arg(-1))
	for _, st := range out {
		st.Result = engine.TupleOf(c.answerOn(st), st.Result)
	}
	return c.finish(out)
}

// lastAnswer is the fact by which a reply gets past the interceptors, which return its error alone.
var lastAnswer = engine.HashText(0, "last answer")

// answerOn returns what derives from the reply to the last call on a path.
func (c libraryCall) answerOn(st *state) *value {
	if answer := st.Fact(lastAnswer); answer != nil {
		return answer
	}
	return engine.NewUnknown(c.Site.ID(), engine.Hidden)
}

var hookSignature = &ir.Signature{Results: []ir.Type{{Kind: ir.Error}}}

// intercept runs the interceptors that are left, and then sends the call. One that is out of sight may bound it.
func (c libraryCall) intercept(u unary, ctx, options *value) []*state {
	for interceptors := c.list(u.obj, lib.Interceptors); u.next < len(interceptors); {
		fn := interceptors[u.next]
		if u.next++; fn.Kind == engine.Function && c.Named(fn.Str) != nil {
			passed := engine.NewUnknown(u.payload.ID, engine.Hidden).NotZero()
			return c.as("interceptor", hookSignature).Apply(fn, []*value{ctx, u.method, passed, passed, passed, u.invoker(c.qualify("invoker")), options})
		}
		c.change(u.obj, lib.Set{lib.Bound: lib.Unknown{}})
	}

	req, policy := c.describeUnary(u, ctx), c.as("config", c.Sig).newObject("policy", nil)
	if config := c.knob(u.obj, lib.ServiceConfig); !config.IsZero() {
		knobs, ok := methodKnobs(config, u.method, c.knob(u.obj, lib.Limit), !c.knob(u.obj, lib.NoRetry).IsZero())
		c.change(policy, lib.Set(knobs))
		req.Guarded, policy.Site = req.Guarded || !ok, req.Client
	}
	out := c.govern(policy, ctx, func(st *state, ctx *value) []*state {
		return c.on(st).attempt(Op{Kind: Exchange, Name: u.name}, *req, ctx)
	}, false)
	for _, st := range out {
		st.Note(lastAnswer, engine.Derive("answer", engine.Extract(st.Result, 0)).Tainted(engine.Hidden))
		st.Result = engine.Extract(st.Result, 1)
	}
	return out
}

func (c libraryCall) describeUnary(u unary, ctx *value) *Request {
	target := c.Digest(c.State, u.name, u.conn, u.method, u.payload)
	req := &Request{Key: c.keyIn(u.payload)}
	c.describeHeaders(req, target, c.outgoing(ctx))
	seen := !c.own(u.obj, lib.Parent).IsZero()
	c.describeOperation(req, u.obj, lib.Unsaid, seen)
	req.Target, req.Moved, req.Varies = target.ID, target.Moved, u.payload.Has(engine.Given|engine.Hidden)
	req.Send, req.Made, req.Probe = u.send, u.send, probeName.MatchString(u.name)
	if !seen && u.conn.Has(engine.Given) && !u.conn.Has(engine.Hidden) {
		req.CallersClient, req.Guarded = true, false
	}
	return req
}

// A methodConfig is the part of a service config that is about some methods.
type methodConfig struct {
	Name        []struct{ Service, Method string }
	Timeout     string
	RetryPolicy *struct {
		MaxAttempts, BackoffMultiplier float64
		InitialBackoff, MaxBackoff     string
		RetryableStatusCodes           []string
	}
}

// closeness tells how well the config names a method: 0 if it does not. The service is empty if it is not known.
func (m methodConfig) closeness(service, method string) (best int) {
	for _, name := range m.Name {
		switch {
		case name.Service == "":
			best = max(best, 1)
		case name.Service != service && service != "":
		case name.Method == "":
			best = max(best, 2)
		case name.Method == method:
			return 3
		}
	}
	return best
}

// methodKnobs returns what a service config says of a method, and whether it could be read.
func methodKnobs(config, fullMethod, mostAttempts *value, noRetry bool) (knobs lib.Knobs, ok bool) {
	var parsed struct{ MethodConfig []methodConfig }
	if config.Kind != engine.Constant || fullMethod.Kind != engine.Constant || json.Unmarshal([]byte(config.Str), &parsed) != nil {
		return nil, false
	}
	service, method, whole := strings.Cut(strings.TrimPrefix(fullMethod.Str, "/"), "/")
	if !whole {
		service, method = "", service
	}
	configs := slices.DeleteFunc(parsed.MethodConfig, func(m methodConfig) bool { return m.closeness(service, method) == 0 })
	if len(configs) == 0 {
		return nil, true
	}
	chosen := slices.MaxFunc(configs, func(a, b methodConfig) int { return a.closeness(service, method) - b.closeness(service, method) })
	duration := func(s string) lib.Const {
		d, _ := time.ParseDuration(s) // what is not one sets nothing
		return lib.Const(d)
	}
	knobs = lib.Knobs{lib.Deadline: duration(chosen.Timeout)}
	if p := chosen.RetryPolicy; p != nil && !noRetry {
		const usualMost, jitter = 5, 0.2
		most := float64(usualMost)
		if mostAttempts.Kind == engine.Constant && mostAttempts.Num > 1 {
			most = mostAttempts.Num
		}
		knobs[lib.Repeat], knobs[lib.Limit], knobs[lib.RetryOn] = lib.OnFailure, lib.Const(min(p.MaxAttempts, most)), lib.Text(strings.Join(p.RetryableStatusCodes, " "))
		knobs[lib.Wait], knobs[lib.Ceiling] = duration(p.InitialBackoff), duration(p.MaxBackoff)
		knobs[lib.Factor], knobs[lib.Jitter] = lib.Const(p.BackoffMultiplier), lib.Const(jitter)
	}
	return knobs, true
}

// outgoingKey is that of the metadata in a context.
var outgoingKey = engine.Text("outgoing metadata")

// pairs returns a new map of headers, given a map, or a list of names and values in turn.
func (c call) pairs(from *value, t ir.Type) *value {
	headers := c.Alloc(c.State, c.Site, "pairs", engine.Zero)
	list, known := c.Elements(c.State, from)
	if t.Kind != ir.List || !known {
		c.copyEntries(headers, from)
		return headers
	}
	for pair := range slices.Chunk(list, 2) {
		c.SetEntry(c.State, c.Site, headers, pair[0], pair[len(pair)-1])
	}
	return headers
}

// outgoing returns the metadata in a context. What a caller has put there is the same for all attempts, and is left out.
func (c call) outgoing(ctx *value) *value {
	all := c.Alloc(c.State, c.Site, "metadata", engine.Zero)
	var add func(ctx *value)
	add = func(ctx *value) {
		for _, ctx := range ctx.Alts() {
			if ctx.Type != contextType {
				continue
			}
			if add(ctx.Base); ctx.Str == valued && ctx.Parts[0] == outgoingKey {
				c.copyEntries(all, ctx.Parts[1])
			}
		}
	}
	add(ctx)
	return c.Peek(c.State, all)
}
