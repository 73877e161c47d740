package engine

import "github.com/retrylint/retrylint/internal/ir"

// panicFact is the id of the fact that holds the argument of a panic, until that is recovered.
var panicFact = HashText(0, "panic")

// unwind ends a path that panics, unless one of the running functions recovers:
//
//	defer func() {
//		if p := recover(); p != nil {
//			err = fmt.Errorf("%v", p)
//		}
//	}()
//
// Then the path waits in that function's frame, to run its deferred calls and return.
func (m *Machine) unwind(fr *Frame, in *ir.Instr, st *State) {
	cause, regs := fr.Operand(st, in.Args[0]), st.regs
	for at := fr; at != nil && at.active; at = at.Caller {
		if at.Recover != 0 {
			st.regs = regs.clone()
			st.Note(panicFact, cause)
			at.panicked = append(at.panicked, st)
			return
		}
		regs = at.callerRegs
	}
	m.run.acted = true
	m.run.observer.Halt(fr.Site(in), st)
}

// recovered runs the deferred calls of a function on the paths that have panicked in it, and returns those that recover.
func (m *Machine) recovered(fr *Frame) (out []*State) {
	if len(fr.panicked) == 0 {
		return nil
	}
	for _, e := range m.block(fr, fr.Recover, 0, m.Settle(fr.panicked)) {
		if e.State.Fact(panicFact) == nil {
			out = append(out, e.State)
		}
	}
	return out
}

// takePanic runs the builtin recover.
func takePanic(st *State) *Value {
	cause := st.Fact(panicFact)
	if cause == nil {
		return Zero
	}
	st.Note(panicFact, nil)
	return cause
}
