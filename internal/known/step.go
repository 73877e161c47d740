package known

import (
	"cmp"
	"go/token"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

// Step implements [engine.World]. It also notes what the code looks at in a reply.
func (w *World) Step(fr *engine.Frame, in *ir.Instr, st *state) *value {
	arg := func(i int) *value { return fr.Operand(st, in.Args[i]) }
	if in.Mode&ir.Handoff != 0 {
		if v := w.handOff(fr, in, st); v != nil {
			return v
		}
	}
	switch in.Op {
	case ir.Binary:
		return w.binary(fr, in, st, arg(0), arg(1))
	case ir.Lookup:
		return w.lookup(fr, in, st, arg(0), arg(1))
	case ir.Index, ir.IndexAddr:
		if i := arg(1); i.Has(status) {
			w.stage().examined(i, true)
		}
		if in.Op == ir.IndexAddr {
			return w.element(st, fr.Site(in), arg(0))
		}
	case ir.Builtin:
		return cmp.Or(w.appendOptions(fr, in, st), w.builtin(fr, in, st))
	case ir.Field:
		if in.Type.Kind == ir.Bool {
			return w.findFault(fr, in, w.m.Field(arg(0), in.Name))
		}
	case ir.Range:
		return w.clientWide(fr, in, st, arg(0))
	case ir.Assert:
		if w.stage().examined(arg(0), false); w.isIdleType(arg(0), in.Type.Name) == engine.No {
			return engine.CommaOK(in, engine.Zero, engine.Zero)
		}
	case ir.Load:
		return w.load(fr, in, st, arg(0))
	case ir.Store:
		if h := w.history(st); h.Sent && arg(1).Has(engine.Random) {
			field := fr.Def(in.Args[0])
			h.Rekeyed = h.Rekeyed || field.Op == ir.FieldAddr && w.keys.Field(ir.Last(field.Name)) == isKey
		}
	case ir.Send:
		w.sendOn(st, arg(0), arg(1))
	case ir.Receive:
		return w.receive(fr, in, st, arg(0))
	}
	return nil
}

// builtin follows an item that is put back on a slice. The trial has only that item, so the slice's length is one.
func (w *World) builtin(fr *engine.Frame, in *ir.Instr, st *state) *value {
	switch {
	case in.Name == "append" && len(in.Args) == 2:
		return w.appendItem(st, fr.Operand(st, in.Args[0]), fr.Operand(st, in.Args[1]))
	case in.Name == "len" && w.itemIn(st, fr.Operand(st, in.Args[0])) != nil:
		return engine.Number(1)
	}
	return nil
}

func (w *World) binary(fr *engine.Frame, in *ir.Instr, st *state, a, b *value) *value {
	if result := jitterStep(in, st, a, b); result != nil {
		return result
	}
	if found := w.findFault(fr, in, a); found != nil {
		return found
	}
	if in.Token == token.SUB && in.Type.Kind == ir.Duration && a.Kind == engine.Constant && b.Has(engine.Clock) {
		return engine.Arithmetic(in.Token, in.Type.Kind, a, b).Tainted(engine.Remaining)
	}
	switch in.Token {
	case token.EQL, token.NEQ:
		if is := cmp.Or(w.compared(st, in, a, b), w.isOwn(a, b), w.isOwn(b, a), isStop(fr, a, b), isExpected(fr, a, b), isExpected(fr, b, a)); is != engine.Maybe {
			return engine.Boolean((is == engine.Yes) == (in.Token == token.EQL))
		}
		fallthrough
	case token.LSS, token.LEQ, token.GTR, token.GEQ:
		if (a.Taint|b.Taint)&status != 0 {
			w.stage().pivot(a, b)
			w.stage().pivot(b, a)
		}
		// A count in the body of a failure is mostly zero, as in "if reply.Rejected > 0".
		if in.Token == token.GTR && b.IsZero() && a.Has(engine.Reply) && w.stage().fails() && fr.Def(in.Args[0]).Op != ir.Builtin {
			return engine.Seldom(engine.Compare(in.Token, in.Type.Kind, a, b))
		}
	case token.REM:
		if a.Has(engine.Clock) { // the nanoseconds of the time, as a source of jitter
			return engine.Arithmetic(in.Token, in.Type.Kind, a, b).Tainted(engine.Random)
		}
		fallthrough
	default:
		if class := in.Token == token.QUO && b.Num == 100; !class && in.Type.Kind != ir.String && (a.Has(status) || b.Has(status)) {
			w.stage().examined(engine.Derive("", a, b), true)
		}
	}
	return nil
}

func (w *World) lookup(fr *engine.Frame, in *ir.Instr, st *state, from, k *value) *value {
	if in.Name == headerType && from.Has(engine.Reply) {
		v := w.replyHeader(k)
		found := engine.Compare(token.NEQ, ir.String, v, engine.Zero)
		if v.IsSet() == engine.Yes {
			v = w.m.NewList(st, fr.Site(in), []*value{v})
		}
		return engine.CommaOK(in, v, found)
	}
	if k.Has(status) {
		table := w.m.Content(st, from)
		_, found := w.m.Lookup(table, k)
		w.stage().tabled(table, found)
	}
	return nil
}

func (w *World) load(fr *engine.Frame, in *ir.Instr, st *state, p *value) *value {
	if in.Type.Kind == ir.Bool && w.stage().BodyFails {
		if found := w.findFault(fr, in, w.m.Peek(st, p)); found != nil {
			return found
		}
	}
	if w.stage().fails() && fr.Def(in.Args[0]).Op == ir.IndexAddr {
		w.noteSource(st, w.m.Peek(st, p))
	}
	switch {
	case p.Kind != engine.Pointer:
	case p.Str == defaultClient && in.Type.Kind == ir.Pointer:
		if client := w.m.Peek(st, p); client.Kind == engine.Pointer && client.Object == w.Variable(defaultClient).Object {
			client = client.Copy()
			client.Site = fr.Site(in) // it counts as made where it is named
			return client
		}
	case in.Type.Kind == ir.Bool && w.stage().Late && w.m.Mutable(p):
		return w.m.Fresh(fr.Site(in), engine.Hidden) // another goroutine may set a stop flag at any time
	}
	return nil
}
