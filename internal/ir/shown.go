package ir

import "slices"

// OnlyShown reports whether the result of an instruction goes nowhere but into a call like Printf:
//
//	log.Printf("the %s attempt failed", ordinals[i])
//
// Such a value decides no branch, and is no part of any request.
func (f *Func) OnlyShown(in *Instr, def func(Operand) *Instr) bool {
	carriers := []Operand{in.Dst} // the registers that the value goes into
	shown := false
	for i := 0; i < len(carriers); i++ {
		used := false
		for use := range f.Instrs() {
			if !slices.Contains(use.Args, carriers[i]) {
				continue
			}
			used = true
			next, ok := passesTo(use, def)
			if !ok {
				return false
			}
			if !slices.Contains(carriers, next) {
				carriers = append(carriers, next)
			}
		}

		// A call whose result is dropped is made for what it does with the value.
		if last := def(carriers[i]); !used && last.IsCall() {
			if !last.prints() {
				return false
			}
			shown = true
		}
	}
	return shown
}

// passesTo returns the register in which an instruction passes on its operands. It reports false if it does more than that.
func passesTo(use *Instr, def func(Operand) *Instr) (next Operand, ok bool) {
	switch use.Op {
	case Load, Field, FieldAddr, IndexAddr, Slice, Box, Convert, Copy, Extract, Call, Invoke:
		return use.Dst, true
	case Binary:
		return use.Dst, !use.Compares()
	case Store:
		// The arguments of a variadic call are stored in an array that is made for it.
		element := def(use.Args[0])
		if element.Op != IndexAddr || def(element.Args[0]).Op != Alloc {
			return 0, false
		}
		return element.Args[0], true
	}
	return 0, false
}

// prints reports whether a call ends in a list of arguments and is given no writer, as a logger's is.
func (in *Instr) prints() bool {
	args := in.Call.Args
	return len(args) > 0 && args[len(args)-1].Kind == List && args[0].Name != "io.Writer"
}
