package known

import (
	"cmp"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/guess"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// serve runs a call that concerns a service: one that a row describes, or a method of what such a call has returned.
func (c call) serve() (out []*state, served bool) {
	if len(c.Args) > 0 && isMethod(c.Name) {
		if result := pending(c.Args[0]); result != nil {
			return c.collect(result), true
		}
		if answer := c.askError(c.Args[0]); answer != nil {
			return c.Returns(answer), true
		}
	}
	if c.makesID() {
		return c.drawRandom(), true
	}
	row, does := described(c.Name, c.Sig)
	if does == nil || len(c.Args) != len(c.Sig.Args) {
		return nil, false
	}
	d := libraryCall{c, row}
	switch does := does.(type) {
	case lib.Connect:
		return d.connect(does), true
	case lib.Lend:
		return d.Returns(d.withNoError(d.Args[0].Boxed(""))), true
	case lib.Option:
		return d.Returns(d.handOver(d.newObject(optionObject, nil))), true
	case lib.Operate:
		return d.operation(does), true
	}
	return nil, false
}

// makesID reports whether a function that is not read is named as a generator of ids. Many an SDK has one of its own.
func (c call) makesID() bool {
	return len(c.Args) == 0 && len(c.Sig.Results) > 0 && c.guesses(guess.NewID, ir.Last(c.Name))
}

// operation runs an operation of a service, with the attempts that the library makes of its own accord.
func (c libraryCall) operation(does lib.Operate) []*state {
	adapter := c.adapter()
	policy := c.policyFor(does.Set, c.receiverKnobs())
	if adapter.operate != nil {
		return adapter.operate(c, policy)
	}
	effect := does.Effect
	if adapter.effect != nil {
		effect = adapter.effect(c, policy, effect)
	}

	op, ctx := c.describeOperation(policy, effect)
	reader := c.readerAmongInputs()
	if reader != nil {
		op.Request.Body, op.Request.Spent = reader.Site, c.spent(reader)
	}
	if adapter.describe != nil {
		adapter.describe(c, policy, &op)
	}

	try := func(st *state, ctx *value) []*state { return c.on(st).attempt(op, *op.Request, ctx) }
	out := c.finish(c.govern(policy, ctx, try, false))
	for _, st := range out {
		c.on(st).noteHandle(effect, firstResult(st.Result))
		if reader != nil {
			c.on(st).spend(reader)
		}
	}
	return out
}

// attempt performs an operation once. The result of each path is an unknown that derives from the reply, and an error.
func (c libraryCall) attempt(op Op, req Request, ctx *value) []*state {
	if c.past().Ended && c.canEnd(ctx) {
		return c.Returns(engine.Zero, c.endedError())
	}
	op.Transport = cmp.Or(op.Transport, wires[c.row.Service.Wire])
	req.Bounds = c.Bounds(ctx)
	outcome, answer := c.perform(op, &req)

	// In a survey, any operation may fail. So may one that a session makes after the watched operation has succeeded.
	undecided := outcome == Outcome{} || !answer.Has(engine.Reply) && c.inSession()
	err := engine.Zero
	if undecided {
		err = answer.Part("error").Tainted(engine.Volatile)
	} else if outcome.Class != Success {
		err = c.failure(outcome, answer)
	}
	if req.readsBack {
		answer = answer.Tainted(engine.Reply | readBack)
	}
	return append(c.as("", pairSignature).cancelled(ctx), c.Returns(answer, err)...)
}

var pairSignature = &ir.Signature{Results: []ir.Type{{}, {Kind: ir.Error}}}

// readersName names an operation as it is written. Where the receiver's type is not exported, the
// field that holds it says more: client.V1Charges.Create is "V1Charges.Create", and not "v1ChargeService.Create".
func (c call) readersName() string {
	if c.Name == funcValue {
		return cmp.Or(c.calledField(), "the RPC")
	}
	name := ShortName(c.Name)
	owner, method, _ := strings.Cut(name, ".")
	if !isMethod(c.Name) || ir.Exported(owner) || c.Site.Instr.Op != ir.Call {
		return name
	}
	def := c.Frame.Def(c.Site.Instr.Args[0])
	for def.Op == ir.Load {
		def = c.Frame.Def(def.Args[0])
	}
	if def.Op != ir.FieldAddr && def.Op != ir.Field {
		return name
	}
	holder, field, _ := strings.Cut(ShortName(def.Name), ".")
	if ir.Exported(field) {
		return field + "." + method
	}
	return holder + "." + method // the field is embedded, as go-redis's cmdable is in its Client
}
