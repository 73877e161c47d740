package engine

import "github.com/retrylint/retrylint/internal/ir"

// An Assumption answers "what if this number were 3?". It is shown each number that an instruction yields,
// in every run of a machine, and returns the value to go on with.
type Assumption func(fr *Frame, in *ir.Instr, st *State, v *Value) *Value

// assumed returns the result of an instruction, under the machine's assumption.
func (m *Machine) assumed(fr *Frame, in *ir.Instr, st *State, v *Value) *Value {
	if m.Assume == nil || v == nil || !in.Type.Kind.Numeric() {
		return v
	}
	return m.Assume(fr, in, st, v)
}

// Wrote reports whether the path has itself written the field that a pointer leads to.
func (m *Machine) Wrote(st *State, p *Value) bool {
	if p.Kind != Pointer || m.inherited(st, p) {
		return false
	}
	held := st.heap.get(p.Object)
	for _, name := range p.path {
		if held == nil || held.Kind != Record {
			return held != nil && held.Kind == Constant
		}
		if held.Own(name) == nil {
			return held.Base == nil
		}
		held = held.Own(name)
	}
	return true
}
