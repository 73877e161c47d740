package known

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"
)

// An Op is a call that may fail for reasons outside the program.
type Op struct {
	Site      *engine.Site
	Kind      OpKind
	Transport *Transport
	Name      string // of the function, unless the operation is an HTTP request or a callback
	Request   *Request
}

// An OpKind tells how much is known of an operation.
type OpKind uint8

// The kinds of operation, the best known first.
const (
	Exchange OpKind = iota // a request and its reply, on a known transport
	Remote                 // a dial, a query, or a call into a package that uses the network
	Unseen                 // a method of an interface, or a func value in a field
	Callback               // any other func value
)

// SameCall reports whether two operations are one call in the code, whichever client each goes through.
func (op Op) SameCall(other Op) bool {
	return op.Site.Same(other.Site) ||
		op.Kind == Exchange && op.Site.Instr == other.Site.Instr && op.Site.Caller.Same(other.Site.Caller) && op.Request.Made.Same(other.Request.Made)
}

// perform runs an operation. It returns the outcome, which is zero on an open stage, and the unknown that the reply derives from.
func (c call) perform(op Op, req *Request) (Outcome, *value) {
	op.Site, op.Request, req.Epoch = c.Site, req, c.Epoch
	answer := engine.NewUnknown(engine.Hash(c.Site.ID(), req.Target), engine.Hidden)
	switch s := c.scenario(); {
	case s.Perform(c.Call, op):
		answer.Taint, answer.Moved = engine.Reply, c.Move(c.Site, engine.Told)
		return s.Stage().Outcome, answer
	case s.Stage().Open:
		return Outcome{}, answer
	}
	c.past().OtherOp, answer.Moved = true, req.Moved
	return op.Transport.Successes[0], answer
}

// cancelled returns the path on which an operation fails because its context ended, once it is late enough for that.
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
	req, ctx, counted := c.describeCall(op.Kind)
	outcome, answer := c.perform(op, req)
	c.expose(answer.Taint)
	if answer.Has(engine.Hidden) && c.stage().watches() && (op.Kind != Remote || c.inSession()) {
		c.mayWait()
		return c.guess(answer.Tainted(engine.Volatile | c.mayDraw()))
	}
	if counted {
		answer.Taint |= engine.Volatile // told which attempt it is, it may be the one to give up
	}
	results := c.unknownResults(answer)
	if outcome.Class == Success {
		succeed(results, c.Sig)
	} else if outcome == Failed {
		fail(results, c.Sig)
		if op.Kind == Remote && !c.ownCode() {
			results[len(results)-1].Taint |= foreign
		}
	}
	if i := slices.IndexFunc(c.Sig.Results, IsResponse); i >= 0 && outcome.Class == Success {
		results[i] = c.response(OK, answer, engine.Zero)
	}
	return append(c.cancelled(ctx), c.Returns(results...)...)
}

// describeCall returns what the arguments of a call show of its request, its context, and whether one of them counts without end.
func (c call) describeCall(kind OpKind) (req *Request, ctx *value, counted bool) {
	req, ctx = &Request{Unsure: true}, c.background()
	target := engine.Derive(c.Name)
	for i, arg := range c.Args {
		var t ir.Type
		if i < len(c.Sig.Args) {
			t = c.Sig.Args[i]
		}
		if len(c.Args) == len(c.Sig.Args) && t.Kind == ir.Context {
			ctx = arg
			continue
		}
		if c.borrowed(arg, t) {
			continue
		}
		// What a helper tells its callback of the attempt does not make it another operation.
		if kind != Callback || i == 0 || arg.Has(engine.Picked) || !tellsAttempt(t.Kind) {
			if i == 0 && t.Kind == ir.Pointer && c.Named(c.Name) != nil {
				arg = c.DigestReceiver(c.State, arg)
			}
			target = c.Digest(c.State, "", target, arg)
		}
		counted = counted || kind != Callback && arg.Has(engine.Volatile) && arg.Moved != nil && arg.Moved.How == engine.Counted
		req.Local = req.Local || c.matches(words.Loopback, arg.Text())
	}
	req.Target, req.Moved, req.Bounds = target.ID, target.Moved, c.Bounds(ctx)
	if target.Key != nil && kind != Callback {
		req.Key = c.keyIn(c.Digest(c.State, "", c.inputs()...))
	}
	return req, ctx, counted
}

// ownCode reports whether the callee is the user's.
func (c call) ownCode() bool {
	path, _ := ir.Split(c.Name)
	return c.Program.Own(path)
}

// fail makes the results of a fallible call those of a failure. A reply is the only object that comes with an error.
func fail(results []*value, sig *ir.Signature) {
	for i, t := range sig.Results {
		if (t.Kind == ir.Pointer || t.Kind == ir.Interface) && !strings.Contains(ir.Last(t.Name), "Resp") {
			results[i] = engine.Zero
		}
	}
	results[len(results)-1].NonZero = true
}

// isOwn notes the comparison of an unknown error with one that the user's code has made, and answers No if the first is another module's.
func (w *World) isOwn(err, other *value) engine.Answer {
	if !err.Has(engine.Reply) || err.Kind != engine.Unknown || other.Kind != engine.Thing || !other.Site.Own() {
		return engine.Maybe
	}
	if err.Has(foreign) {
		return engine.No
	}
	w.stage().AsksOwn = true
	return engine.Maybe
}

// keyIn returns the idempotency key that some data holds, or nil.
func (c call) keyIn(data *value) *Key {
	if data.Key == nil {
		return nil
	}
	return describeKey(data.Key, c.keys.Field(data.Key.Name))
}

func tellsAttempt(k ir.Kind) bool {
	return k.Numeric() || k == ir.Bool || k == ir.Pointer || k == ir.Error
}

// rpcTable knows the call of net/rpc that reports on a channel. The others return an error, as any operation does.
func rpcTable() table {
	const callType = "net/rpc.Call"
	sig := &ir.Signature{Args: []ir.Type{{Kind: ir.Pointer}}, Results: []ir.Type{{Kind: ir.Error}}}
	return table{"net/rpc.Client.Go": {effects: engine.Sends, run: func(c call) []*state {
		d := call{c.To(c.Name, c.Args[:3]), c.World}
		d.Sig = sig
		out := d.operate(Op{Kind: Remote, Name: ShortName(c.Name)})
		for _, st := range out {
			done := c.Args[len(c.Args)-1]
			if done.Kind != engine.Pointer {
				done = c.Alloc(st, c.Site, "done", engine.Zero)
			}
			st.Result = c.Alloc(st, c.Site, "call", engine.RecordOf(nil,
				engine.Field{Name: callType + ".Error", Value: st.Result}, engine.Field{Name: callType + ".Done", Value: done}))
			c.sendOn(st, done, st.Result)
		}
		return out
	}}}
}
