package engine

import (
	"cmp"
	"go/token"
	"math"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
)

// step runs an instruction that cannot fork the path, and returns its result.
func (m *Machine) step(fr *Frame, in *ir.Instr, st *State) *Value {
	arg := func(i int) *Value { return fr.Operand(st, in.Args[i]) }
	if in.Op == ir.Load && in.Type.Kind == ir.Bool && st.Fact(latchFact(arg(0))) != nil {
		return True
	}
	m.run.acted = m.run.acted || in.Op == ir.Send || in.Op == ir.Receive
	if v := m.world.Step(fr, in, st); v != nil {
		return v
	}
	switch in.Op {
	case ir.Copy:
		return arg(0)
	case ir.Convert:
		return m.convert(st, arg(0), in.Type.Kind)
	case ir.Binary:
		return m.binary(fr, in, arg(0), arg(1))
	case ir.Unary:
		return unary(in.Token, arg(0))
	case ir.Alloc, ir.MakeMap, ir.MakeChan:
		return m.Alloc(st, fr.Site(in), "", Zero)
	case ir.Load:
		return m.load(in, st, arg(0))
	case ir.Store:
		m.store(fr, in, st)
		return nil
	case ir.FieldAddr:
		return Within(arg(0), in.Name)
	case ir.Field:
		return loaded(m.Field(arg(0), in.Name), in.Type.Kind).From(arg(0).Moved)
	case ir.IndexAddr:
		addr := m.indexAddr(st, fr.Site(in), arg(0), arg(1)).From(arg(0).Moved)
		if in.Args[1] >= 0 {
			return addr.Tainted(Picked).From(m.picking(fr.Site(in), arg(1)))
		}
		return addr
	case ir.Index:
		v := Derive("index", arg(0), arg(1))
		if array := arg(0); array.Kind == Record {
			v, _ = m.Lookup(array, arg(1))
		}
		return v.From(m.picking(fr.Site(in), arg(1)))
	case ir.Slice:
		return m.slice(st, fr.Site(in), fr.operands(st, in.Args))
	case ir.Lookup:
		v, found := m.entry(st, arg(0), arg(1))
		return CommaOK(in, v.From(arg(1).Moved), found)
	case ir.MapUpdate:
		m.SetEntry(st, fr.Site(in), arg(0), arg(1), arg(2))
		return nil
	case ir.Range:
		return m.Iterator(st, fr.Site(in), m.entries(st, arg(0)))
	case ir.Next:
		return m.next(st, fr.Site(in), arg(0))
	case ir.Extract:
		return Extract(arg(0), in.Size)
	case ir.Box:
		return m.box(in, st, arg(0))
	case ir.Assert:
		return m.assert(in, arg(0))
	case ir.Closure:
		return FunctionNamed(in.Name, fr.operands(st, in.Args)...)
	case ir.Builtin:
		return m.builtin(st, fr.Site(in), fr.operands(st, in.Args))
	case ir.Send:
		return nil
	}
	return m.Fresh(fr.Site(in), Hidden)
}

// CommaOK returns the result of an instruction that may be asked for a second one.
func CommaOK(in *ir.Instr, v, ok *Value) *Value {
	if in.Mode&ir.CommaOK != 0 {
		return TupleOf(v, ok)
	}
	return v
}

// Fresh returns an unknown that is another one on each turn of a loop.
func (m *Machine) Fresh(site *Site, t Taint) *Value {
	return NewUnknown(Hash(site.id, uint64(m.Epoch)), t|Volatile)
}

func (m *Machine) convert(st *State, v *Value, to ir.Kind) *Value {
	switch {
	case v.Kind == Constant && (to == ir.Int || to == ir.Duration) && v.Num != math.Trunc(v.Num):
		return Number(math.Trunc(v.Num)).After(v)
	case v.Has(Random) && (to == ir.Int || to == ir.Duration) && 0 < v.Most() && v.Most() <= 1:
		return Zero // a random fraction, cut to a whole number
	case v.Kind == Pointer && to == ir.String:
		return m.Digest(st, "string", v)
	}
	return v
}

func unary(op token.Token, v *Value) *Value {
	switch op {
	case token.NOT:
		return not(v)
	case token.SUB:
		return Arithmetic(op, ir.Float, Zero, v)
	}
	return Derive(op.String(), v)
}

func (m *Machine) binary(fr *Frame, in *ir.Instr, a, b *Value) *Value {
	switch in.Token {
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		if in.Type.Kind == ir.String {
			m.reads.literals(in, a, b)
		}
		return Compare(in.Token, in.Type.Kind, a, b)
	}
	if in.Type.Kind == ir.String {
		return m.Concat(fr.Site(in), a, b)
	}
	v := Arithmetic(in.Token, in.Type.Kind, a, b)
	// Only a variable can be a counter. The sum of a length and a constant is none.
	if (in.Token == token.ADD || in.Token == token.SUB) && in.Type.Kind == ir.Int && in.Args[0] >= 0 {
		if op := fr.Def(in.Args[0]).Op; op == ir.Phi || op == ir.Load || op == ir.Unknown {
			return v.From(m.Move(fr.Site(in), Counted))
		}
	}
	return v
}

func (m *Machine) store(fr *Frame, in *ir.Instr, st *State) {
	v := fr.Operand(st, in.Args[1])
	switch addr := fr.Def(in.Args[0]); {
	case addr.Op == ir.FieldAddr && m.world.KeyName(addr.Name) != "":
		v = v.placed(fr.Site(in))
	case addr.Op == ir.IndexAddr && fr.Operand(st, addr.Args[1]).Kind != Constant:
		// After "list[i] = v" with an unknown i, any element may be v.
		m.Obscure(st, fr.Operand(st, addr.Args[0]), v.Taint&^Limit)
	}
	m.Store(st, fr.Operand(st, in.Args[0]), v)
}

func (m *Machine) load(in *ir.Instr, st *State, p *Value) *Value {
	v := m.readInherited(st, p, loaded(m.Peek(st, p), in.Type.Kind), in.Type.Kind)
	v = v.Tainted(p.Taint & Picked).From(p.Moved)
	if p.Kind == Pointer && p.Str != "" && v.Kind == Unknown && len(p.path) == 0 && in.Type.Kind == ir.Error {
		return Sentinel(p.Str)
	}
	return v
}

// SentinelType is that of the errors which errors.New makes.
const SentinelType = "*errors.errorString"

// Sentinel is the error that a package variable out of sight holds. It equals no other, and its sort is its name.
func Sentinel(name string) *Value {
	return &Value{Kind: Thing, ID: HashText(13, name), Str: name, Type: SentinelType}
}

// Extract returns one result of a call that has several.
func Extract(t *Value, i int) *Value {
	return t.Each(func(t *Value) *Value {
		switch {
		case t.Kind != Tuple:
			return t.Part(strconv.Itoa(i))
		case i < len(t.Parts):
			return t.Parts[i]
		case t.Base != nil:
			return t.Base
		}
		return NewUnknown(0, Hidden|Volatile)
	})
}

// box puts a value in an interface. Its type may show that it holds a key.
func (m *Machine) box(in *ir.Instr, st *State, v *Value) *Value {
	v = v.Sharp().Boxed(in.Type.Name)
	if in.Name == "" || v.Key != nil {
		return v
	}
	content := v
	if in.Type.Kind == ir.Pointer {
		content = m.Peek(st, v)
	}
	leftEmpty := in.Mode&ir.Direct != 0 && Closed(content) && rawField(content, strings.TrimPrefix(in.Type.Name, "*")+"."+in.Name).IsZero()
	if !leftEmpty {
		v.Key = &Key{Name: in.Name, Value: NewUnknown(v.ID, Hidden)}
	}
	return v
}

func (m *Machine) assert(in *ir.Instr, v *Value) *Value {
	is := func(alt *Value) Answer { return m.Is(alt, in.Type, in.Methods) }
	result := v.Each(func(alt *Value) *Value {
		switch {
		case is(alt) == No:
			return nil
		case in.Type.Kind.Boxed() || alt.Kind == Thing:
			return alt
		}
		return alt.Boxed("")
	})
	if in.Mode&ir.CommaOK == 0 {
		return cmp.Or(result, Zero)
	}
	return TupleOf(cmp.Or(result, Zero), Condition(v.Agreed(is), "is "+in.Type.Name, v))
}
