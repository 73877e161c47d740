package handler

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/serve"
)

// The taints of this experiment. They are the last ones, as package known counts up from the first.
const (
	key       engine.Taint = 1 << (31 - iota) // an idempotency key
	messageID                                 // the id of a message, which is a key only in a store that is named for that
	ofRequest                                 // a context that ends when the client hangs up
	inTx                                      // a transaction
	answered                                  // a result of the unseen call that a duplicate is asked about

	anyKey = key | messageID
)

// incoming returns the key that a name stands for, or nil if it stands for none.
func (d *delivery) incoming(name string) *value {
	switch hints := d.judge(name); {
	case hints&serve.Key != 0:
		return engine.NewUnknown(engine.HashText(0, "key"), key).NotZero()
	case hints&serve.MessageID != 0:
		return engine.NewUnknown(engine.HashText(0, name), messageID).NotZero()
	}
	return nil
}

// incomingAs returns the key that some text names, as a header does, or nil.
func (d *delivery) incomingAs(text *value) *value {
	for _, text := range text.Alts() {
		if text.Kind == engine.Constant && d.judge(text.Str)&^serve.Dedupe != 0 && !serve.Vague(text.Str) {
			return d.incoming(text.Str)
		}
	}
	return nil
}

// read returns the value of a field or a parameter. That is the key if it is named for one, unless the code has made the value itself.
func (d *delivery) read(name string, kind ir.Kind, v *value) *value {
	if v.Kind == engine.Constant || v.Has(anyKey|engine.Random) || d.incomingAs(v) != nil {
		return v
	}
	// A string named "idempotency" is the key, but a struct of that name is more likely the store.
	otherKind := slices.Contains([]ir.Kind{ir.Int, ir.Struct, ir.Pointer, ir.Bytes}, kind)
	if kind == ir.String || otherKind && !serve.Vague(name) {
		return cmp.Or(d.incoming(name), v)
	}
	return v
}

// fetched returns the key that a call out of sight reads from a request or a message, or nil.
func (d *delivery) fetched(c *engine.Call) *value {
	method := ir.Last(c.Name)
	if len(c.Sig.Results) == 0 || c.Sig.Results[0].Kind == ir.Error || c.Sig.Results[0].Kind == ir.Bool {
		return nil
	}
	// req.GetIdempotencyKey()
	if len(c.Args) == 1 && c.Sig.Results[0].Kind == ir.String {
		return d.incoming(strings.Replace(local(c.Name), ".Get", ".", 1))
	}
	// c.GetHeader("Idempotency-Key"), perhaps with a default
	if len(c.Args) < 2 || len(c.Args) > 3 || !serve.Fetches(method) {
		return nil
	}
	if c.Args[1].Has(key) && strings.Contains(local(c.Name), "Header") {
		return c.Args[1] // the header's name is a setting, which was taken for the key
	}
	return d.incomingAs(c.Args[1])
}

// keyIn returns the sorts of key that some values hold.
func (d *delivery) keyIn(st *state, values ...*value) engine.Taint {
	return d.m.Digest(st, "", values...).Taint & anyKey
}

// textOf returns the text of an entry's name, with a hole for the key. Of several alternatives, it takes the one that has the key.
func textOf(name *value) string {
	for _, alt := range name.Alts() {
		if alt.Has(anyKey) || !name.Has(anyKey) && !alt.Has(engine.Altered) {
			return alt.Text()
		}
	}
	return engine.Hole
}

// spelling returns the names by which the code comes to an operand, outermost first: " s Mailer.processed".
func spelling(fr *engine.Frame, op ir.Operand) string {
	if op < 0 {
		return " " + local(fr.Consts[^op].Global)
	}
	if int(op) < len(fr.Vars) {
		outer := ""
		if call := fr.Call; call != nil && call.Instr.Op == ir.Call && call.Instr.Name == fr.Name {
			outer = spelling(fr.Caller, call.Instr.Args[op])
		}
		return outer + " " + fr.Vars[op]
	}
	switch def := fr.Def(op); def.Op {
	case ir.Alloc, ir.MakeMap:
		return " " + def.Name
	case ir.Field, ir.FieldAddr:
		return spelling(fr, def.Args[0]) + " " + local(def.Name)
	case ir.Load, ir.Copy, ir.Extract, ir.Lookup, ir.IndexAddr, ir.Box, ir.Assert:
		return spelling(fr, def.Args[0])
	}
	return ""
}

// receiverOf returns the spelling of what a call is made on, or of the func value that it calls.
func receiverOf(c *engine.Call) string {
	if len(c.Site.Instr.Args) == 0 {
		return ""
	}
	return spelling(c.Frame, c.Site.Instr.Args[0])
}

// labelOf returns the bare name of a callee. A func value goes by the name of the field or the variable that holds it.
func labelOf(c *engine.Call) string {
	nameless := strings.HasSuffix(c.Name, ".") || strings.Contains(c.Name, "$") // an unknown func value, or a literal
	if c.Site.Instr.Op != ir.CallValue || !nameless {
		return ir.Last(c.Name)
	}
	name := receiverOf(c)
	return name[strings.LastIndexAny(name, " .")+1:]
}
