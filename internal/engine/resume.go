package engine

// Resume runs the rest of a function on a path that has left a cycle in it, and returns the paths that return.
func (m *Machine) Resume(fr *Frame, from ...Exit) (returned []Exit) {
	for pending := from; len(pending) > 0 && !m.run.exhausted(); pending = pending[1:] {
		switch e := pending[0]; {
		case e.To == Returned:
			returned = append(returned, e)
		case fr.Blocks[e.To].Loop != nil:
			pending = append(pending, m.cycle(fr, e.To, []*State{e.State})...)
		default:
			pending = append(pending, m.region(fr, e.To, nil, []*State{e.State})...)
		}
	}
	return returned
}

// ResumeCaller runs the rest of the caller on a path that has returned from a function with a
// cycle. It returns no path if a model stands between the two, since that cannot be resumed.
func (m *Machine) ResumeCaller(fr *Frame, st *State) (returned []Exit) {
	caller, call := fr.Caller, fr.Call.Instr
	if fr.outer == nil || !caller.Site(call).Same(fr.Call) {
		return nil
	}
	st.regs = fr.outer.clone()
	st.regs.set(call.Dst, st.Result)
	st.Result = nil
	for b, block := range caller.Blocks {
		for i := range block.Instrs {
			if &block.Instrs[i] == call {
				return m.Resume(caller, m.block(caller, b, i+1, []*State{st})...)
			}
		}
	}
	return nil
}
