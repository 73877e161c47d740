package known

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/guess"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// These are the knobs of gRPC's dial options.
const (
	interceptor        lib.Knob = "interceptor"          // of several options, the last one wins
	chainedInterceptor lib.Knob = "chained interceptors" // a list; those of several options add up, and follow interceptor
	defaultCallOptions lib.Knob = "default call options" // a list; those of several options add up
	serviceConfig      lib.Knob = "service config"       // as JSON
	noRetry            lib.Knob = "no retry"             // whether the retry policy in the service config is ignored
)

func grpcAdapter() adapter {
	return adapter{
		calls: libraryFuncs{
			"WithUnaryInterceptor":      makesOption(interceptor),
			"WithChainUnaryInterceptor": makesOption(chainedInterceptor),
			"WithDefaultCallOptions":    makesOption(defaultCallOptions),
			"WithDefaultServiceConfig":  makesOption(serviceConfig),
			"WithDisableRetry":          turnsOn(noRetry),

			"{ClientConn,ClientConnInterface}.Invoke": {invoke, engine.Sends},
			"invoker": {proceed, engine.Sends},

			"status.{FromError,Convert} *status.Status.Err *status.Error.GRPCStatus": computes(statusFromError),
			"*status.Status.Message": computes(func(c libraryCall) *value {
				c.watchedIn(c.arg(0))
				return c.unknownDetail()
			}),

			"metadata.{Pairs,New}": computes(func(c libraryCall) *value { return c.pairs(0) }),
			"metadata.{NewOutgoingContext,AppendToOutgoingContext}": computes(func(c libraryCall) *value {
				return c.newContext(valued, c.arg(0), outgoingKey, c.pairs(1))
			}),
		},
		operate: callStub,
	}
}

// gaxAdapter runs the methods of Google's clients as stubs, since they take gRPC's metadata and return its errors.
func gaxAdapter() adapter { return adapter{operate: callStub} }

// statusFromError returns the error itself as its *status.Status. A second result tells whether the error is one of gRPC's.
func statusFromError(c libraryCall) *value {
	err := c.arg(-1)
	_, is := c.ownFailureIn(err)
	if len(c.Sig.Results) == 1 {
		return err
	}
	if err.IsZero() {
		is = engine.Yes
	}
	return engine.TupleOf(err, engine.Condition(is, c.Name, c.unknownDetail()))
}

// A unary is a gRPC call on its way through the interceptors.
type unary struct {
	name     string
	send     *engine.Site
	next     int    // the index of the interceptor that comes next
	policy   *value // the object that has the knobs
	method   *value
	conn     *value
	payload  *value // a digest of the request
	needsKey bool   // the request has a field for an idempotency key, which is empty
}

// invoker returns the function by which an interceptor goes on with the call. The function has captured the call as a thing.
func (u unary) invoker(name string) *value {
	return engine.FunctionNamed(name, &value{
		Kind: engine.Thing, ID: u.send.ID(), Str: u.name, Site: u.send, Num: float64(u.next),
		Parts: []*value{u.policy, u.method, u.conn, u.payload, engine.Boolean(u.needsKey)},
	})
}

// proceed runs an invoker. Its first argument is what it has captured, and the rest are those of
//
//	invoker(ctx, method, request, reply, conn, options...)
func proceed(c libraryCall) []*state {
	v := c.arg(0)
	if v.Kind != engine.Thing || len(c.Args) != 7 {
		return c.guess(c.summary())
	}
	u := unary{
		name: v.Str, send: v.Site, next: int(v.Num),
		policy: v.Parts[0], method: v.Parts[1], conn: v.Parts[2], payload: v.Parts[3], needsKey: !v.Parts[4].IsZero(),
	}
	return c.intercept(u, c.Args[1], c.arg(-1))
}

// invoke runs conn.Invoke(ctx, "/shop.Orders/Place", request, reply, options...).
func invoke(c libraryCall) []*state {
	if len(c.Args) != 6 {
		return c.guessAt(nil)
	}
	conn, ctx, method, request, reply := c.Args[0], c.Args[1], c.Args[2], c.Args[3], c.Args[4]
	u := unary{
		name: ShortName(c.Name), send: c.Site, method: method, conn: conn,
		payload:  c.Digest(c.State, "payload", request),
		needsKey: c.leavesKeyEmpty(request, c.boxedKeyField(3)),
		policy:   c.policyFor(nil, c.knobsOf(conn)),
	}
	if name := procedureName(method.Text()); name != "" {
		u.name = name
		// A stub's method is generated and has the procedure's name, so the send is at its caller.
		if ir.Last(c.Frame.Name) == ir.Last(name) && c.Site.Caller != nil {
			u.send = c.Site.Caller
		}
	}
	out := c.intercept(u, ctx, c.callOptions(u.policy))
	for _, st := range out {
		c.Store(st, reply.Boxed(""), c.answerOn(st))
	}
	return out
}

var procedurePath = regexp.MustCompile(`/(?:\w+\.)*(\w+)/(\w+)$`)

// procedureName returns "Orders.Place" for a text that ends in "/shop.Orders/Place", and "" for any other.
func procedureName(text string) string {
	parts := procedurePath.FindStringSubmatch(text)
	if parts == nil {
		return ""
	}
	return parts[1] + "." + parts[2]
}

// boxedKeyField returns the field for an idempotency key in the struct that an argument of type any points to, or "".
func (c call) boxedKeyField(arg int) string {
	in := c.Site.Instr
	if len(in.Args) != len(c.Args) {
		return ""
	}
	box := c.Frame.Def(in.Args[arg])
	if box.Op != ir.Box || box.Mode&ir.Direct == 0 {
		return ""
	}
	return strings.TrimPrefix(box.Type.Name, "*") + "." + box.Name
}

// callStub runs the method of a stub that is out of sight.
func callStub(c libraryCall, policy *value) []*state {
	u := unary{
		name: c.readersName(), send: c.Site, policy: policy, method: engine.Text(ir.Last(c.Name)), conn: c.arg(0),
		payload: c.Digest(c.State, "payload", c.inputs()...),
	}
	if request := c.keyHolder(); request != nil {
		u.needsKey = c.leavesKeyEmpty(request, c.Sig.Key)
	}
	_, ctx := c.describeCall(Exchange)
	out := c.intercept(u, ctx, c.callOptions(policy))
	for _, st := range out {
		st.Result = engine.TupleOf(c.answerOn(st), st.Result)
	}
	return c.finish(out)
}

// addedUp returns the items that all the dial options of a connection give to a knob, in their order.
func (c libraryCall) addedUp(policy *value, k lib.Knob) (all []*value) {
	for _, option := range c.optionsIn(c.State, c.knob(c.own(policy, lib.Parent), lib.Options)) {
		all = append(all, c.items(c.own(option, k))...)
	}
	return all
}

// callOptions returns the options that the interceptors get: the connection's defaults, and then the call's own.
func (c libraryCall) callOptions(policy *value) *value {
	defaults := c.addedUp(policy, defaultCallOptions)
	own, known := c.Elements(c.State, c.arg(-1))
	if len(defaults) == 0 || !known {
		return c.arg(-1)
	}
	return c.NewList(c.State, c.Site.As("options"), append(defaults, own...))
}

// lastAnswer is the fact by which a reply gets past the interceptors, which return only its error.
var lastAnswer = engine.HashText(0, "last answer")

// answerOn returns an unknown that derives from the reply to the last call on a path.
func (c libraryCall) answerOn(st *state) *value {
	return cmp.Or(st.Fact(lastAnswer), engine.NewUnknown(c.Site.ID(), engine.Hidden))
}

// intercept runs the next interceptor that is in sight. If there is none, it sends the call.
func (c libraryCall) intercept(u unary, ctx, options *value) []*state {
	interceptors := append(c.list(u.policy, interceptor), c.addedUp(u.policy, chainedInterceptor)...)
	for u.next < len(interceptors) {
		fn := interceptors[u.next]
		u.next++
		if fn.Kind == engine.Function && c.Named(fn.Str) != nil {
			opaque := engine.NewUnknown(u.payload.ID, engine.Hidden).NotZero()
			args := []*value{ctx, u.method, opaque, opaque, opaque, u.invoker(c.qualify("invoker")), options}
			return c.as("interceptor", errorSignature).Apply(fn, args)
		}
		// An interceptor that is out of sight may set a deadline or a key.
		c.setAll(u.policy, lib.Knobs{lib.Bound: lib.Unknown{}})
		u.needsKey = false
	}
	return c.sendUnary(u, ctx)
}

// sendUnary sends a call under the service config of its connection. The result of each path is an error.
func (c libraryCall) sendUnary(u unary, ctx *value) []*state {
	req := c.describeUnary(u, ctx)
	policy := c.as("config", c.Sig).newObject("policy", nil)
	if c.has(u.policy, serviceConfig) {
		knobs, read := c.methodKnobs(u)
		c.setAll(policy, knobs)
		policy.Site = req.Client
		req.Guarded = req.Guarded || !read
	}
	try := func(st *state, ctx *value) []*state {
		return c.on(st).attempt(Op{Kind: Exchange, Name: u.name}, *req, ctx)
	}
	out := c.govern(policy, ctx, try, false)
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
	effect := lib.Unsaid
	if u.needsKey && !req.Unsure {
		effect = c.effectOfKeyed(u.name)
	}
	c.describeRequest(req, u.policy, effect)

	req.Target, req.Moved = target.ID, target.Moved
	req.Varies = u.payload.Has(engine.Given | engine.Hidden)
	req.Send, req.Made = u.send, u.send
	req.Probe = c.guesses(guess.Probe, u.name)
	if !c.clientInSight(u.policy) && isCallers(u.conn) {
		req.CallersClient, req.Guarded = true, false
	}
	return req
}

// effectOfKeyed returns the effect of an RPC whose request has a field for a key. It is a write, unless
// it is named as a read, whose field then says what to look for: GetPayment(IdempotencyKey).
func (c call) effectOfKeyed(procedure string) lib.Effect {
	if c.isReadProcedure(procedure) {
		return lib.Unsaid
	}
	return lib.Write
}

// outgoingKey is the key under which a context holds the outgoing metadata.
var outgoingKey = engine.Text("outgoing metadata")

// pairs returns a new map of headers, given an argument that is a map, or a list of names and values in turn.
func (c call) pairs(arg int) *value {
	headers := c.Alloc(c.State, c.Site, "pairs", engine.Zero)
	list, known := c.Elements(c.State, c.arg(arg))
	if c.argType(arg).Kind != ir.List || !known {
		c.copyEntries(headers, c.arg(arg))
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
			add(ctx.Base)
			if ctx.Str == valued && ctx.Parts[0] == outgoingKey {
				c.copyEntries(all, ctx.Parts[1])
			}
		}
	}
	add(ctx)
	return c.Peek(c.State, all)
}
