package sim

import (
	"go/token"
	"math"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
)

// step runs an instruction that cannot fork the path, and returns its result.
func (m *Machine) step(fr *frame, in *ir.Instr, st *state) *value {
	arg := func(i int) *value { return fr.operand(st, in.Args[i]) }
	switch in.Op {
	case ir.Copy:
		return arg(0)
	case ir.Convert:
		return m.convert(st, arg(0), in.Type.Kind)
	case ir.Binary:
		return m.binary(fr, in, st, arg(0), arg(1))
	case ir.Unary:
		return unary(in.Token, arg(0))
	case ir.Alloc, ir.MakeMap, ir.MakeChan:
		p := m.alloc(st, fr.site(in), "", zero)
		m.run.harvest.made(fr, in, p)
		return p
	case ir.Load:
		return m.load(fr, in, st, arg(0))
	case ir.Store:
		m.store(st, arg(0), arg(1))
		m.run.harvest.stored(fr, arg(0))
		if addr := fr.def(in.Args[0]); addr.Op == ir.FieldAddr && m.keyName(addr.Name) != "" {
			m.keySites[arg(1)] = fr.site(in)
		}
		return nil
	case ir.FieldAddr:
		return within(arg(0), in.Name)
	case ir.Field:
		return loaded(m.field(arg(0), in.Name), in.Type.Kind)
	case ir.IndexAddr:
		addr := m.indexAddr(st, fr.site(in), arg(0), arg(1))
		if in.Args[1] >= 0 {
			return addr.tainted(picked)
		}
		return addr
	case ir.Index:
		if array := arg(0); array.kind == record {
			v, _ := m.lookup(array, arg(1))
			return v
		}
		return derive("index", arg(0), arg(1))
	case ir.Slice:
		return m.slice(st, fr.site(in), fr.operands(st, in.Args))
	case ir.Lookup:
		return m.mapLookup(in, st, arg(0), arg(1))
	case ir.MapUpdate:
		m.setEntry(st, fr.site(in), arg(0), arg(1), arg(2))
		return nil
	case ir.Range:
		return m.alloc(st, fr.site(in), "", recordOf(nil, field{"over", m.content(st, arg(0))}, field{"next", zero}))
	case ir.Next:
		return m.next(st, arg(0))
	case ir.Extract:
		return extract(arg(0), in.Size)
	case ir.Box:
		return m.box(in, st, arg(0))
	case ir.Assert:
		return m.assert(in, arg(0))
	case ir.Closure:
		closure := functionNamed(in.Name, fr.operands(st, in.Args)...)
		m.run.survey.made(closure, fr, in, st)
		return closure
	case ir.Builtin:
		return m.builtin(st, fr.site(in), fr.operands(st, in.Args))
	case ir.Send:
		if ch := arg(0); ch.kind == pointer && m.run.trial != nil && st.struck {
			m.set(st, ch, queued, arg(1))
		}
		return nil
	case ir.Receive:
		return m.receive(st, fr.site(in), arg(0))
	}
	return m.fresh(fr.site(in), hidden)
}

// fresh returns an unknown that is another one on each turn of a loop.
func (m *Machine) fresh(site *Site, t taint) *value {
	return newUnknown(hash(site.id, uint64(m.epoch)), t|volatile)
}

func (m *Machine) convert(st *state, v *value, to ir.Kind) *value {
	switch {
	case v.kind == constant && (to == ir.Int || to == ir.Duration) && v.num != math.Trunc(v.num):
		return number(math.Trunc(v.num)).tainted(v.taint)
	case v.has(random) && (to == ir.Int || to == ir.Duration) && 0 < v.most() && v.most() <= 1:
		return zero // a random fraction, cut to a whole number
	case v.kind == pointer && to == ir.String:
		return m.digest(st, "string", v)
	}
	return v
}

func unary(op token.Token, v *value) *value {
	switch op {
	case token.NOT:
		return not(v)
	case token.SUB:
		return arithmetic(op, ir.Float, zero, v)
	}
	return derive(op.String(), v)
}

func (m *Machine) binary(fr *frame, in *ir.Instr, st *state, a, b *value) *value {
	switch in.Token {
	case token.EQL, token.NEQ:
		if m.run.trial != nil && m.run.trial.compared(st, in, a, b) == no || isStop(fr, a, b) == no {
			return boolean(in.Token == token.NEQ)
		}
		fallthrough
	case token.LSS, token.LEQ, token.GTR, token.GEQ:
		m.run.trial.pivot(a, b)
		m.run.trial.pivot(b, a)
		return compare(in.Token, in.Type.Kind, a, b)
	}
	if in.Type.Kind == ir.String {
		return m.concat(fr.site(in), a, b)
	}
	if class := in.Token == token.QUO && b.num == 100; !class && (a.has(status) || b.has(status)) {
		m.run.trial.examined(derive("", a, b), true)
	}
	return arithmetic(in.Token, in.Type.Kind, a, b)
}

func (m *Machine) load(fr *frame, in *ir.Instr, st *state, p *value) *value {
	v := loaded(m.peek(st, p), in.Type.Kind)
	if v = v.tainted(p.taint & picked); p.kind != pointer {
		return v
	}
	if p.str == defaultClient && v.kind == pointer {
		v = v.copy()
		v.site = fr.site(in)
	}
	if p.str != "" && v.kind == unknown && len(p.path) == 0 && in.Type.Kind == ir.Error {
		return sentinel(p.str)
	}
	// Another goroutine may set a stop flag at any time.
	if t := m.run.trial; t != nil && t.last && in.Type.Kind == ir.Bool && m.mutated(placeOf(p)) {
		return m.fresh(fr.site(in), hidden)
	}
	return v
}

func extract(t *value, i int) *value {
	return t.each(func(t *value) *value {
		switch {
		case t.kind != tuple:
			return t.part(strconv.Itoa(i))
		case i < len(t.parts):
			return t.parts[i]
		case t.base != nil:
			return t.base
		}
		return newUnknown(0, hidden|volatile)
	})
}

// box puts a value in an interface. Its type may show that it holds a key.
func (m *Machine) box(in *ir.Instr, st *state, v *value) *value {
	v = v.sharp().boxed(in.Type.Name)
	if in.Name == "" || v.key != nil {
		return v
	}
	content := v
	if in.Type.Kind == ir.Pointer {
		content = m.peek(st, v)
	}
	leftEmpty := in.Mode&ir.Direct != 0 && closed(content) && rawField(content, strings.TrimPrefix(in.Type.Name, "*")+"."+in.Name).isZero()
	if !leftEmpty {
		v.key = &key{name: in.Name, value: newUnknown(v.id, hidden)}
	}
	return v
}

func (m *Machine) assert(in *ir.Instr, v *value) *value {
	m.run.trial.examined(v, false)
	is := func(alt *value) verdict { return m.is(alt, in.Type, in.Methods) }
	result := v.each(func(alt *value) *value {
		switch {
		case is(alt) == no:
			return nil
		case in.Type.Kind.Boxed() || alt.kind == thing:
			return alt
		}
		return alt.boxed("")
	})
	if result == nil {
		result = zero
	}
	if in.Mode&ir.CommaOK == 0 {
		return result
	}
	return tupleOf(result, condition(v.agreed(is), "is "+in.Type.Name, v))
}
