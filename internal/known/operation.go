package known

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/guess"
)

// An Op is a call that may fail for reasons outside the program.
type Op struct {
	Site      *engine.Site
	Kind      OpKind
	Transport *Transport
	Name      string // the name of the function; empty for an HTTP request and for a callback
	Request   *Request
	Deferred  bool // it is a call of code that the run's caller supplies
}

// An OpKind tells how much is known of an operation.
type OpKind uint8

// These are the kinds of operation, the best known first.
const (
	Exchange OpKind = iota // a request and its reply, on a known transport
	Remote                 // a dial, a query, or a call into a package that uses the network
	Unseen                 // a method of an interface, or a func value in a field
	Callback               // any other func value
)

// SameCall reports whether two operations are one call in the code, whichever client each goes through.
func (op Op) SameCall(other Op) bool {
	if op.Site.Same(other.Site) {
		return true
	}
	sameInstruction := op.Site.Instr == other.Site.Instr && op.Site.Caller.Same(other.Site.Caller)
	return op.Kind == Exchange && sameInstruction && op.Request.Made.Same(other.Request.Made)
}

// perform tells the scenario of an operation, and returns its outcome and an unknown that the reply derives from.
// The outcome is zero on an open stage, where anything may happen.
func (c call) perform(op Op, req *Request) (Outcome, *value) {
	op.Site, op.Request, req.Epoch = c.Site, req, c.Epoch
	answer := engine.NewUnknown(engine.Hash(c.Site.ID(), req.Target), engine.Hidden)
	s := c.scenario()
	watched := s.Perform(c.Call, op)
	switch {
	case watched:
		answer.Taint, answer.Moved = engine.Reply, c.Move(c.Site, engine.Told)
		return s.Stage().Outcome, answer
	case s.Stage().Open:
		return Outcome{}, answer
	}
	// In a trial, every other operation succeeds.
	c.past().OtherOp = true
	answer.Moved = req.Moved
	return op.Transport.Successes[0], answer
}

// cancelled returns the path on which an operation fails because its context has ended. There is none until it is late enough for that.
func (c call) cancelled(ctx *value) []*state {
	if !c.stage().Late || !c.canEnd(ctx) {
		return nil
	}
	results := slices.Repeat([]*value{engine.Zero}, len(c.Sig.Results))
	results[len(results)-1] = c.endedError()
	other := c.on(c.State.Clone())
	other.endBy(ctx)
	return other.Returns(results...)
}

// Operate runs a fallible call as one operation, which succeeds or fails as a whole. Its callee may be nil.
func (w *World) Operate(c *engine.Call, kind OpKind, callee *engine.Code) []*state {
	if callee != nil && c.EffectsOf(callee)&engine.Waits != 0 {
		// This is noted afterwards, since the operation starts a new history.
		defer func() { w.history(c.State).MayHaveWaited = true }()
	}
	if Exchanges(c.Sig) {
		return call{c, w}.exchange(ir.Last(c.Name))
	}
	return call{c, w}.operate(Op{Kind: kind, Name: ShortName(c.Name)})
}

// operate runs an operation on no known transport.
func (c call) operate(op Op) []*state {
	op.Transport = Opaque
	req, ctx := c.describeCall(op.Kind)
	if req.Key != nil && c.isReadProcedure(op.Name) {
		req.Methods = []string{readMethod} // some SDKs take a token in every call, which a read has no use for
	}
	req.Local = req.Local || c.onLocalClient()
	outcome, answer := c.perform(op, req)
	c.expose(answer.Taint)

	// A call that a trial does not watch may be no operation at all, but the retry's backoff. Within a session, it may fail.
	unwatched := c.stage().watches() && answer.Has(engine.Hidden)
	if unwatched && (op.Kind != Remote || c.inSession()) {
		c.mayWait()
		return c.guess(answer.Tainted(engine.Volatile | c.mayDraw()))
	}

	// A call that is told which attempt it is may be the one to give up, so its results may differ from turn to turn.
	if op.Kind != Callback && slices.ContainsFunc(c.Args, isCounter) {
		answer.Taint |= engine.Volatile
	}
	return append(c.cancelled(ctx), c.Returns(c.resultsAfter(outcome, op.Kind, answer)...)...)
}

// isCounter reports whether a value is that of a counter in some late turn of its loop.
func isCounter(v *value) bool {
	return v.Has(engine.Volatile) && v.Moved != nil && v.Moved.How == engine.Counted
}

// resultsAfter returns the results of an operation on no known transport, given its outcome.
func (c call) resultsAfter(outcome Outcome, kind OpKind, answer *value) []*value {
	results := c.unknownResults(answer)
	switch {
	case outcome.Class == Success:
		succeed(results, c.Sig)
		if i := slices.IndexFunc(c.Sig.Results, IsResponse); i >= 0 {
			results[i] = c.response(OK, answer, engine.Zero)
		}
	case outcome == Failed:
		c.fail(results)
		if kind == Remote && !c.ownCode() {
			results[len(results)-1].Taint |= foreign
		}
	}
	return results
}

// fail makes the results of a fallible call those of a failure: an error, and nil for each object but a reply.
func (c call) fail(results []*value) {
	for i, t := range c.Sig.Results {
		isObject := t.Kind == ir.Pointer || t.Kind == ir.Interface
		if isObject && !c.guesses(guess.ReplyType, ir.Last(t.Name)) {
			results[i] = engine.Zero
		}
	}
	results[len(results)-1].NonZero = true
}

// describeCall returns what the arguments of a call show of its request, and the context that it runs under.
func (c call) describeCall(kind OpKind) (req *Request, ctx *value) {
	req, ctx = &Request{Unsure: true}, c.background()
	target := engine.Derive(c.Name)
	for i, arg := range c.Args {
		var t ir.Type
		if i < len(c.Sig.Args) {
			t = c.Sig.Args[i]
		}
		switch {
		case t.Kind == ir.Context && len(c.Args) == len(c.Sig.Args):
			ctx = arg
			continue
		case c.borrowed(arg, t):
			continue
		case kind == Callback && i > 0 && tellsAttempt(arg, t):
			// What a helper tells its callback of the attempt does not make it another operation.
		case i == 0 && t.Kind == ir.Pointer && c.Named(c.Name) != nil:
			target = c.Digest(c.State, "", target, c.DigestReceiver(c.State, arg))
		default:
			target = c.Digest(c.State, "", target, arg)
		}
		req.Local = req.Local || c.isLocal(arg.Text())
	}
	req.Target, req.Moved, req.Bounds = target.ID, target.Moved, c.Bounds(ctx)
	if kind == Callback {
		return req, ctx
	}
	if target.Key != nil {
		req.Key = c.keyIn(c.Digest(c.State, "", c.inputs()...)) // a key in the receiver is not sent
	}
	req.Key = cmp.Or(req.Key, c.keyArgument())
	return req, ctx
}

// tellsAttempt reports whether an argument of a callback may only be about the attempt: its number, its wait or the last error.
func tellsAttempt(arg *value, t ir.Type) bool {
	if arg.Has(engine.Picked) {
		return false
	}
	return t.Kind.Numeric() || t.Kind == ir.Bool || t.Kind == ir.Pointer || t.Kind == ir.Error
}

// keyArgument returns the key that a dependency's function takes as an argument of its own, or nil:
//
//	func (c *Client) CreateZone(body *CreateZoneRequest, clientToken string) error
func (c call) keyArgument() *Key {
	if c.Sig.KeyParam == "" || len(c.Args) != len(c.Sig.Args) || c.ownCode() {
		return nil
	}
	v := c.Args[c.Sig.KeyArg]
	if v.IsZero() {
		return nil
	}
	return describeKey(&engine.Key{Name: c.Sig.KeyParam, Value: v, Set: c.Site}, c.keys.Field(c.Sig.KeyParam))
}

// ownCode reports whether the callee is the user's.
func (c call) ownCode() bool {
	pkg, _ := ir.Split(c.Name)
	return c.Program.Own(pkg)
}

// isOwn answers the comparison of an unknown failure with an error that the user's code has made.
// A failure from another module cannot be that error. Any other may be, and the stage notes that the code asks.
func (w *World) isOwn(err, other *value) engine.Answer {
	isFailure := err.Kind == engine.Unknown && err.Has(engine.Reply)
	if !isFailure || other.Kind != engine.Thing || !other.Site.Own() {
		return engine.Maybe
	}
	if err.Has(foreign) {
		return engine.No
	}
	w.stage().AsksOwn = true
	return engine.Maybe
}

// rpcTable knows the one call of net/rpc that reports on a channel. The others return an error, as any operation does.
func rpcTable() table {
	return table{"net/rpc.Client.Go": {effects: engine.Sends, run: goRPC}}
}

// goRPC runs client.Go(method, args, reply, done) at once, and puts the finished call on its channel.
func goRPC(c call) []*state {
	d := call{c.To(c.Name, c.Args[:3]), c.World}
	d.Sig = &ir.Signature{Args: []ir.Type{{Kind: ir.Pointer}}, Results: errorSignature.Results}
	out := d.operate(Op{Kind: Remote, Name: ShortName(c.Name)})
	for _, st := range out {
		done := c.arg(-1)
		if done.Kind != engine.Pointer {
			done = c.Alloc(st, c.Site, "done", engine.Zero) // it makes its own channel if it is given nil
		}
		st.Result = c.on(st).fieldsOf("net/rpc.Call", engine.Field{Name: "Error", Value: st.Result}, engine.Field{Name: "Done", Value: done})
		c.sendOn(st, done, st.Result)
	}
	return out
}
