package engine

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
)

// An Exit is a path that leaves a region of a function.
type Exit struct {
	From, To int // blocks
	State    *State
}

// Returned is the target of an exit from the function itself.
const Returned = -1

// runFrame runs a function. The path's registers hold its arguments.
func (m *Machine) runFrame(fr *Frame, st *State) []*State {
	var out []*State
	fr.active = true
	for _, e := range m.cycle(fr, Recursion, []*State{st}) {
		out = append(out, e.State)
	}
	fr.active = false
	return m.Settle(append(out, m.recovered(fr)...))
}

// region runs the given blocks once, from head, and returns the paths that leave
// them or come back to head. No blocks means the whole function.
func (m *Machine) region(fr *Frame, head int, members []int, in []*State) (out []Exit) {
	type arrival struct {
		block  int
		states []*State
	}
	pending := []arrival{{head, in}} // by block
	for len(pending) > 0 && !m.run.exhausted() {
		b, states := pending[0].block, m.Settle(pending[0].states)
		pending = pending[1:]
		var exits []Exit
		if b != head && fr.Blocks[b].Loop != nil {
			exits = m.cycle(fr, b, states)
		} else {
			exits = m.block(fr, b, len(fr.Blocks[b].Phis()), states)
		}
		for _, e := range exits {
			_, member := slices.BinarySearch(members, e.To)
			if e.To <= head || members != nil && !member {
				out = append(out, e)
				continue
			}
			if e.To <= b {
				continue // back into a loop that a goto entered from the side
			}
			i, found := slices.BinarySearchFunc(pending, e.To, func(a arrival, b int) int { return a.block - b })
			if !found {
				pending = slices.Insert(pending, i, arrival{block: e.To})
			}
			pending[i].states = append(pending[i].states, e.State)
		}
	}
	return out
}

// block runs one basic block, from one of its instructions on.
func (m *Machine) block(fr *Frame, b, first int, states []*State) (out []Exit) {
	block := &fr.Blocks[b]
	last := len(block.Instrs) - 1
	sl := m.sliceFor(fr)
	m.run.observer.Enter(fr, b)
	for i := first; i < last && len(states) > 0; i++ {
		in := &block.Instrs[i]
		if sl != nil && !sl.needed[in.Dst] {
			continue
		}
		m.run.steps += len(states)
		if !in.IsCall() && in.Op != ir.Select && in.Op != ir.Cleanup {
			for _, st := range states {
				st.regs.set(in.Dst, m.run.observer.Step(fr, in, st, m.assumed(fr, in, st, m.step(fr, in, st))).bounded())
			}
			continue
		}
		var next []*State
		for _, st := range states {
			for _, st := range m.forking(fr, in, st) {
				st.regs.set(in.Dst, m.assumed(fr, in, st, st.Result).bounded())
				st.Result = nil
				next = append(next, st)
			}
		}
		if len(next) > len(states) {
			next = m.Settle(next)
		}
		states = next
	}

	end := &block.Instrs[last]
	m.run.steps += len(states)
	idle := sl != nil && !sl.needed[end.Dst] && end.Op != ir.Panic
	for _, st := range states {
		switch {
		case end.Op == ir.Jump:
			out = append(out, m.follow(fr, st, b, 0))
		case end.Op == ir.If && idle && sl.after[b] != ir.Exit:
			out = append(out, m.arrive(fr, st, b, sl.after[b])) // nothing that is needed lies on either side
		case idle:
			st.Failed, st.Result, st.regs = false, NewUnknown(fr.id, Hidden), nil
			out = append(out, Exit{b, Returned, st})
		case end.Op == ir.If:
			for side, st := range m.branch(fr, end.Args[0], st) {
				if st != nil {
					out = append(out, m.follow(fr, st, b, side))
				}
			}
		case end.Op == ir.Return:
			results := fr.operands(st, end.Args)
			st.Failed = end.Type.Kind == ir.Error && results[len(results)-1].IsSet() == Yes
			st.Result, st.regs = TupleOf(results...), nil
			m.run.observer.Return(fr, end, st)
			out = append(out, Exit{b, Returned, st})
		default:
			m.unwind(fr, end, st)
		}
	}
	return out
}

// follow takes a path along an edge: it runs the target's phis.
func (m *Machine) follow(fr *Frame, st *State, from, succ int) Exit {
	to := fr.Blocks[from].Succs[succ]
	if phis := fr.Blocks[to].Phis(); len(phis) > 0 {
		sl := m.sliceFor(fr)
		edge := slices.Index(fr.Blocks[to].Preds, from)
		values := make([]*Value, len(phis))
		for i := range phis {
			if sl != nil && !sl.needed[phis[i].Dst] {
				continue
			}
			values[i] = fr.Operand(st, phis[i].Args[edge])
			if to <= from && phis[i].Type.Kind == ir.String && phis[i].Args[edge] != phis[i].Dst && values[i].Kind == Unknown {
				values[i] = values[i].From(m.Move(fr.Site(&phis[i]), Edited))
			}
		}
		for i := range phis {
			st.regs.set(phis[i].Dst, m.assumed(fr, &phis[i], st, values[i]))
		}
	}
	return m.arrive(fr, st, from, to)
}

// arrive brings a path to a block whose phis have run, and drops the registers that are dead there.
func (m *Machine) arrive(fr *Frame, st *State, from, to int) Exit {
	st.regs = slices.DeleteFunc(st.regs, func(r register) bool { return !fr.spans[r.id].Reaches(to) })
	m.run.observer.Edge(fr, to, st)
	return Exit{from, to, st}
}

// branch returns the paths on which a condition is true and false. Either may be nil.
func (m *Machine) branch(fr *Frame, cond ir.Operand, st *State) [2]*State {
	def := fr.Def(cond)
	sides := m.Fork(st, fr.Operand(st, cond))
	m.run.observer.Branch(fr, def, sides)
	if sides[0] != nil && sides[1] != nil && def.Op == ir.Binary && def.Args[0] >= 0 {
		for side, st := range sides {
			m.learn(fr, st, def, side == 0)
		}
	}
	if sides[0] != nil && sides[1] != nil && def.Op == ir.Load {
		m.latch(sides[0], fr.Operand(sides[0], def.Args[0]))
	}
	return sides
}

// FactOf returns the id of the fact that a condition shares with its opposite, whose id is the complement of its own.
func FactOf(cond *Value) (id uint64, whenTrue, whenFalse *Value) {
	if cond.ID>>63 != 0 {
		return ^cond.ID, Zero, True
	}
	return cond.ID, True, Zero
}

// Decided tells whether a condition holds on the path.
func (s *State) Decided(cond *Value) Answer {
	holds := cond.IsSet()
	if id, whenTrue, _ := FactOf(cond); holds == Maybe && !cond.Has(Volatile) && s.facts.get(id) != nil {
		return AnswerOf(s.facts.get(id) == whenTrue)
	}
	return holds
}

// Fork returns the paths on which a condition is true and false. Either may be nil.
func (m *Machine) Fork(st *State, cond *Value) [2]*State {
	switch st.Decided(cond) {
	case Yes:
		return [2]*State{st, nil}
	case No:
		return [2]*State{nil, st}
	}
	other := st.Clone()
	if id, whenTrue, whenFalse := FactOf(cond); !cond.Has(Volatile) {
		st.Note(id, whenTrue)
		other.Note(id, whenFalse)
	}
	m.run.doubt |= cond.Taint & doubtTaints
	if cond.Has(Reply) {
		m.run.replyDoubt |= cond.Taint & doubtTaints
	}
	m.run.observer.Fork(cond, st, other)
	return [2]*State{st, other}
}

// learn narrows the first operand of a comparison by how it came out.
func (m *Machine) learn(fr *Frame, st *State, cmp *ir.Instr, holds bool) {
	reg := cmp.Args[0]
	x, y := st.regs.get(reg), fr.Operand(st, cmp.Args[1])
	if x == nil || y.Kind != Constant {
		return
	}
	var narrowed *Value
	switch op := cmp.Token; {
	case op == token.EQL || op == token.NEQ:
		narrowed = Narrow(x, y, cmp.Type.Kind, holds == (op == token.EQL))
	case x.Kind == Unknown && holds == (op == token.LSS || op == token.LEQ):
		narrowed = x.AtMost(min(x.Most(), y.Num))
	}
	if narrowed == nil || narrowed == x {
		return
	}
	st.regs.set(reg, narrowed)
	if load := fr.Def(reg); load.Op == ir.Load && !cmp.Type.Kind.Numeric() {
		if from := fr.Operand(st, load.Args[0]); from.Kind == Pointer && m.Peek(st, from).ID == x.ID {
			m.put(st, from, narrowed)
		}
	}
}

// Narrow returns what is left of x, given that it does or does not equal a constant.
func Narrow(x, c *Value, k ir.Kind, equals bool) *Value {
	return x.Each(func(alt *Value) *Value {
		switch is := Equal(alt, c); {
		case is != Maybe:
			if (is == Yes) != equals {
				return nil
			}
		case c.IsZero() && !equals:
			return alt.NotZero()
		case c.IsZero() && (k == ir.Error || k == ir.Pointer):
			return Zero
		}
		return alt
	})
}
