package engine

// Resume runs the rest of a cycle's function on a path that has left the cycle, and returns the paths that return.
func (m *Machine) Resume(c *Cycle, from Exit) (returned []Exit) {
	for pending := []Exit{from}; len(pending) > 0 && !m.run.exhausted(); pending = pending[1:] {
		switch e := pending[0]; {
		case e.To == Returned:
			returned = append(returned, e)
		case c.Frame.Blocks[e.To].Loop != nil:
			pending = append(pending, m.cycle(c.Frame, e.To, []*State{e.State})...)
		default:
			pending = append(pending, m.region(c.Frame, e.To, nil, []*State{e.State})...)
		}
	}
	return returned
}
