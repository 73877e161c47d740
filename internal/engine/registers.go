package engine

import (
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
)

// registers are those of a function that hold a value on one path, in order.
// Few do at any time, however long the function is.
type registers []register

type register struct {
	id    ir.Operand
	value *Value
}

// spareRegisters is the room left in a copy for the instructions that follow.
const spareRegisters = 6

func registersOf(args []*Value) registers {
	regs := make(registers, len(args), len(args)+spareRegisters)
	for i, arg := range args {
		regs[i] = register{ir.Operand(i), arg}
	}
	return regs
}

func (r registers) clone() registers { return append(make(registers, 0, len(r)+spareRegisters), r...) }

// find searches from the end, where the latest results are.
func (r registers) find(id ir.Operand) (i int, found bool) {
	for i = len(r); i > 0 && r[i-1].id >= id; {
		i--
	}
	return i, i < len(r) && r[i].id == id
}

func (r registers) get(id ir.Operand) *Value {
	if i, found := r.find(id); found {
		return r[i].value
	}
	return nil
}

func (r *registers) set(id ir.Operand, v *Value) {
	if i, found := r.find(id); found {
		(*r)[i].value = v
	} else if v != nil {
		*r = slices.Insert(*r, i, register{id, v})
	}
}
