package engine

import "github.com/retrylint/retrylint/internal/ir"

// HandedOff reports whether the frame is a receiver that runs for one request. See [ir.Handoff].
func (fr *Frame) HandedOff() bool {
	return fr.Call != nil && fr.Call.Instr != nil && fr.Call.Instr.Mode&ir.Handoff != 0
}

// servesOne reports whether a block heads the loop in which such a receiver takes its requests.
func (fr *Frame) servesOne(head int) bool {
	takes := func(in *ir.Instr) bool { return in.Mode&ir.Handoff != 0 && (in.Op == ir.Receive || in.Op == ir.Select) }
	return head >= 0 && fr.HandedOff() && anyInLoop(fr.Code, head, takes)
}

// serveOne runs one turn of that loop. A path that comes round for the next request returns to the sender.
func (m *Machine) serveOne(fr *Frame, head int, in []*State) []Exit {
	again, exits := block{m, fr, head}.Turn(in)
	for _, st := range again {
		st.Result, st.regs = TupleOf(), nil
		exits = append(exits, Exit{head, Returned, st})
	}
	return exits
}
