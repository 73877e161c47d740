package known

import (
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

// This file stands in for a named function that has no model and is not run.

// Unread implements [engine.World].
func (w *World) Unread(c *engine.Call, skipped *engine.Code) []*state {
	return w.witnessed(c).unread(skipped)
}

// unread stands in for a function that is not run. Skipped is its code if that is in sight, and else nil.
func (c call) unread(skipped *engine.Code) []*state {
	if skipped == nil {
		out, served := c.serve()
		if served {
			return out
		}
	}
	return c.guessAt(skipped)
}

// guessAt stands in for a function of which the table of libraries says nothing.
func (c call) guessAt(skipped *engine.Code) []*state {
	// The summary of a function in sight says what it may do. Any other may wait, and may draw a random number.
	effects := engine.Waits | engine.Draws
	if skipped != nil {
		effects = c.EffectsWith(skipped)
	}
	seenToSend := effects&engine.Sends != 0
	canFail := c.Sig.Fallible() || c.Sig.ErrorField != ""
	remote := canFail && (seenToSend || skipped == nil && c.Remote(c.Name))

	switch {
	case c.halts(c.Name, c.Sig):
		return c.halt()
	case drawsRandom(c.Name):
		return c.drawRandom()
	case writesToSocket(c.Name, c.Sig):
		return c.operate(Op{Kind: Remote, Name: ShortName(c.Name)})
	case remote && c.Sig.ErrorField != "":
		return c.operateIntoField()
	case c.standard(c.Name) && !c.Remote(c.Name):
		return c.standardCall()
	case Exchanges(c.Sig):
		return c.exchange(ir.Last(c.Name))
	case MakesError(c.Sig, ir.Last(c.Name)) && !seenToSend:
		return c.Returns(c.foreignError())
	case remote:
		return c.operate(Op{Kind: Remote, Name: c.operationName()})
	}
	return c.localCall(effects)
}

// localCall stands in for a function that is no operation, and that may have some effects.
func (c call) localCall(effects engine.Effects) []*state {
	result := c.summary()

	// url := servers.Next()
	bare := c.isMethod() && len(c.Args) == 1
	if bare && !result.Has(engine.Reply|engine.Random) && c.mayBeNext() {
		c.takeNext(result)
	}

	// The result may differ from turn to turn, unless the call only takes the reply apart.
	hasOwnState := c.isMethod() && len(c.Args) > 0 && !c.Args[0].Has(engine.Reply)
	if hasOwnState || !result.Has(engine.Reply) {
		result.Taint |= engine.Volatile
	}

	if effects&(engine.Draws|engine.Delegates) != 0 {
		result.Taint |= c.mayDraw()
	}
	if effects&engine.Waits != 0 {
		c.mayWait()
	}
	c.expose(result.Taint)
	return c.guess(result)
}

// operateIntoField runs an operation that tells of its failure in a field of its result:
//
//	err := db.Create(&order).Error
func (c call) operateIntoField() []*state {
	fallible := c.on(c.State)
	fallible.Sig = &ir.Signature{Args: c.Sig.Args, Results: []ir.Type{{Kind: ir.Other}, {Kind: ir.Error}}}
	out := fallible.operate(Op{Kind: Remote, Name: ShortName(c.Name)})
	for _, st := range out {
		rest, err := st.Result.Parts[0], st.Result.Parts[1]
		st.Result = c.Alloc(st, c.Site, "", engine.RecordOf(rest, engine.Field{Name: c.Sig.ErrorField, Value: err}))
	}
	return out
}

// collectors are the methods that only hand over the result of the call that made their receiver.
var collectors = []string{"Err", "Error", "Result", "Scan", "Decode", "Wait", "Bytes", "Int", "Int64", "Text"}

// operationName names a remote call as a reader would: "Client.Get" for client.Get(key).Result().
func (c call) operationName() string {
	in := c.Site.Instr
	if in.Op != ir.Call || len(in.Args) == 0 || !slices.Contains(collectors, ir.Last(c.Name)) {
		return ShortName(c.Name)
	}
	maker := c.Frame.Def(in.Args[0])
	for maker.Op == ir.FieldAddr { // the method may be that of an embedded struct
		maker = c.Frame.Def(maker.Args[0])
	}
	constructs := strings.HasPrefix(ir.Last(maker.Name), "New")
	if (maker.Op == ir.Call || maker.Op == ir.Invoke) && !constructs {
		return ShortName(maker.Callee())
	}
	return ShortName(c.Name)
}

// summary returns an unknown that depends on the callee and all its arguments.
func (c call) summary() *value {
	sum := c.Digest(c.State, c.Name, c.Args...)
	sum.Taint = sum.Taint&^(status|someSuccess|stream|engine.Uncapped) | engine.Hidden
	return sum
}

// guess ends a call that is not the watched operation, with unknown results that derive from
// a value. In a trial such a call succeeds, unless its failure would have a bearing on the retry.
func (c call) guess(from *value) []*state {
	results := c.unknownResults(from)
	if !c.Sig.Fallible() {
		return c.Returns(results...)
	}
	stage, last := c.stage(), len(results)-1
	hiddenCheck := last == 0 && from.Has(engine.Hidden) // it returns nothing but an error
	hiddenBackoff := hiddenCheck && c.past().Sent && c.Site.Instr.Op != ir.Call
	switch {
	case stage.Open, c.inSession():
		// Anything may fail.
	case hiddenCheck && from.Has(engine.Reply):
		// err := api.CheckResponse(resp)
		if !stage.fails() {
			results[last] = engine.Zero
		}
	case stage.Late && (hiddenBackoff || c.mayBeCancelled()):
		// In the end "err := policy.Wait(ctx)" may give up.
		results[last] = results[last].Tainted(engine.Volatile)
	default:
		succeed(results, c.Sig)
	}
	return c.Returns(results...)
}

// inSession reports whether the call is in a loop that follows the success of
// the watched operation. Such a loop reads a connection until that fails.
func (c call) inSession() bool {
	s := c.stage()
	return s.Session && s.Outcome.Class == Success && c.past().Sent
}

func (c call) unknownResults(from *value) []*value {
	results := make([]*value, len(c.Sig.Results))
	for i := range results {
		results[i] = from.Copy()
		results[i].ID = engine.HashText(from.ID, strconv.Itoa(i))
	}
	return results
}

// succeed makes the results of a fallible call those of a success.
func succeed(results []*value, sig *ir.Signature) {
	for i, t := range sig.Results {
		results[i].NonZero = t.Kind == ir.Pointer || t.Kind == ir.Interface
	}
	results[len(results)-1] = engine.Zero
}

// mayBeCancelled reports whether the call is given a context that can end the watched cycle.
func (c call) mayBeCancelled() bool {
	for i, t := range c.Sig.Args {
		if t.Kind == ir.Context && i < len(c.Args) && c.canEnd(c.Args[i]) {
			return true
		}
	}
	return false
}

func (c call) isMethod() bool {
	_, name := ir.Split(c.Name)
	return strings.Contains(name, ".")
}
