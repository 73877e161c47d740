package sim

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
)

// An exit is a path that leaves a region of a function.
type exit struct {
	from, to int // blocks
	st       *state
}

// returned is the target of an exit from the function itself.
const returned = -1

// runFrame runs a function. The path's registers hold its arguments.
func (m *Machine) runFrame(fr *frame, st *state) []*state {
	turn := func(in []*state) (again []*state, exits []exit) {
		exits = m.region(fr, 0, nil, in)
		again, fr.again = fr.again, nil
		return again, exits
	}
	var out []*state
	for _, e := range m.iterate(&cycle{fr: fr, head: recursion, turn: turn}, []*state{st}) {
		out = append(out, e.st)
	}
	return m.settle(out)
}

// loop returns the cycle of the loop that a block heads.
func (m *Machine) loop(fr *frame, head int) *cycle {
	return &cycle{fr: fr, head: head, turn: func(in []*state) (again []*state, exits []exit) {
		for _, e := range m.region(fr, head, fr.Blocks[head].Loop, in) {
			if e.to == head {
				again = append(again, e.st)
			} else {
				exits = append(exits, e)
			}
		}
		return again, exits
	}}
}

// region runs the given blocks once, from head, and returns the paths that leave
// them or come back to head. No blocks means the whole function.
func (m *Machine) region(fr *frame, head int, members []int, in []*state) (out []exit) {
	type arrival struct {
		block  int
		states []*state
	}
	pending := []arrival{{head, in}} // by block
	for len(pending) > 0 && !m.run.exhausted() {
		b, states := pending[0].block, m.settle(pending[0].states)
		pending = pending[1:]
		var exits []exit
		if b != head && fr.Blocks[b].Loop != nil {
			exits = m.iterate(m.loop(fr, b), states)
		} else {
			exits = m.block(fr, b, states)
		}
		for _, e := range exits {
			_, member := slices.BinarySearch(members, e.to)
			if e.to <= head || members != nil && !member {
				out = append(out, e)
				continue
			}
			if e.to <= b {
				continue // back into a loop that a goto entered from the side
			}
			i, found := slices.BinarySearchFunc(pending, e.to, func(a arrival, b int) int { return a.block - b })
			if !found {
				pending = slices.Insert(pending, i, arrival{block: e.to})
			}
			pending[i].states = append(pending[i].states, e.st)
		}
	}
	return out
}

// block runs one basic block.
func (m *Machine) block(fr *frame, b int, states []*state) (out []exit) {
	block := &fr.Blocks[b]
	last := len(block.Instrs) - 1
	for i := len(block.Phis()); i < last && len(states) > 0; i++ {
		in := &block.Instrs[i]
		m.run.steps += len(states)
		if !in.IsCall() && in.Op != ir.Select {
			for _, st := range states {
				st.regs.set(in.Dst, m.step(fr, in, st))
			}
			continue
		}
		var next []*state
		for _, st := range states {
			for _, st := range m.forking(fr, in, st) {
				st.regs.set(in.Dst, st.result)
				st.result = nil
				next = append(next, st)
			}
		}
		if len(next) > len(states) {
			next = m.settle(next)
		}
		states = next
	}

	end := &block.Instrs[last]
	m.run.steps += len(states)
	for _, st := range states {
		switch end.Op {
		case ir.Jump:
			out = append(out, fr.follow(st, b, 0))
		case ir.If:
			for side, st := range m.branch(fr, end.Args[0], st) {
				if st != nil {
					out = append(out, fr.follow(st, b, side))
				}
			}
		case ir.Return:
			results := fr.operands(st, end.Args)
			st.failed = end.Type.Kind == ir.Error && results[len(results)-1].isSet() == yes
			if end.Type.Kind == ir.Error && (st.failed || results[len(results)-1].isZero() && m.run.trial.mayForgive(fr)) {
				st.rejected = st.failed && st.struck
			}
			st.result, st.regs = tupleOf(results...), nil
			out = append(out, exit{b, returned, st})
		default:
			m.halt(st)
		}
	}
	return out
}

// follow takes a path along an edge: it runs the target's phis and drops the registers that are dead there.
func (fr *frame) follow(st *state, from, succ int) exit {
	to := fr.Blocks[from].Succs[succ]
	if phis := fr.Blocks[to].Phis(); len(phis) > 0 {
		edge := slices.Index(fr.Blocks[to].Preds, from)
		values := make([]*value, len(phis))
		for i := range phis {
			values[i] = fr.operand(st, phis[i].Args[edge])
		}
		for i := range phis {
			st.regs.set(phis[i].Dst, values[i])
		}
	}
	st.regs = slices.DeleteFunc(st.regs, func(r register) bool { return !fr.spans[r.id].Reaches(to) })
	return exit{from, to, st}
}

// branch returns the paths on which a condition is true and false. Either may be nil.
func (m *Machine) branch(fr *frame, cond ir.Operand, st *state) [2]*state {
	def := fr.def(cond)
	sides := m.fork(st, fr.operand(st, cond))
	if t := m.run.trial; t != nil && fr.pkg == m.prog.Home().Path {
		t.branched(def, sides)
	}
	if sides[0] != nil && sides[1] != nil && def.Op == ir.Binary && def.Args[0] >= 0 {
		for side, st := range sides {
			m.learn(fr, st, def, side == 0)
		}
	}
	return sides
}

// factOf returns the id of the fact that a condition shares with its opposite, whose id is the complement of its own.
func factOf(cond *value) (id uint64, whenTrue, whenFalse *value) {
	if cond.id>>63 != 0 {
		return ^cond.id, zero, truth
	}
	return cond.id, truth, zero
}

// decided tells whether a condition holds on the path.
func (s *state) decided(cond *value) verdict {
	holds := cond.isSet()
	if id, whenTrue, _ := factOf(cond); holds == maybe && !cond.has(volatile) && s.facts.get(id) != nil {
		return verdictOf(s.facts.get(id) == whenTrue)
	}
	return holds
}

// fork is branch for a condition that is a value.
func (m *Machine) fork(st *state, cond *value) [2]*state {
	switch st.decided(cond) {
	case yes:
		return [2]*state{st, nil}
	case no:
		return [2]*state{nil, st}
	}

	st.byReply = st.byReply || cond.has(reply)
	other := st.clone()
	id, whenTrue, whenFalse := factOf(cond)
	if cond.has(clock) && cond.capped {
		st.deadline, other.deadline = cond.num, -cond.num
	}
	if cond.has(volatile) {
		id = hash(id, uint64(m.epoch))
	} else {
		st.facts, other.facts = st.facts.put(id, whenTrue), other.facts.put(id, whenFalse)
	}
	if m.run.trial.doubts(st, cond, id) {
		worlds := hash(id, 10)
		if cond.has(rare) {
			worlds &= hash(id, 11)
		}
		if whenTrue == zero {
			worlds = ^worlds
		}
		st.worlds &= worlds
		other.worlds &^= worlds
		if cond.has(reply) && !cond.has(volatile) {
			st.replies &= worlds
			other.replies &^= worlds
		}
	}
	return [2]*state{st, other}
}

// learn narrows the first operand of a comparison by how it came out.
func (m *Machine) learn(fr *frame, st *state, cmp *ir.Instr, holds bool) {
	reg := cmp.Args[0]
	x, y := st.regs.get(reg), fr.operand(st, cmp.Args[1])
	if x == nil || y.kind != constant {
		return
	}
	var narrowed *value
	switch op := cmp.Token; {
	case op == token.EQL || op == token.NEQ:
		narrowed = narrow(x, y, cmp.Type.Kind, holds == (op == token.EQL))
	case x.kind == unknown && holds == (op == token.LSS || op == token.LEQ):
		narrowed = x.atMost(min(x.most(), y.num))
	}
	if narrowed == nil || narrowed == x {
		return
	}
	st.regs.set(reg, narrowed)
	if load := fr.def(reg); load.Op == ir.Load && !cmp.Type.Kind.Numeric() {
		if from := fr.operand(st, load.Args[0]); from.kind == pointer && m.peek(st, from).id == x.id {
			m.store(st, from, narrowed)
		}
	}
}

// narrow returns what is left of x, given that it does or does not equal a constant.
func narrow(x, c *value, k ir.Kind, equals bool) *value {
	return x.each(func(alt *value) *value {
		switch is := equal(alt, c); {
		case is != maybe:
			if (is == yes) != equals {
				return nil
			}
		case c.isZero() && !equals:
			return alt.notZero()
		case c.isZero() && k == ir.Error:
			return zero
		}
		return alt
	})
}
