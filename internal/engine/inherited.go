package engine

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
)

// A run inherits memory from the code that ran before it: package variables, and the objects that constructors made.
// The machine knows what the stores in sight put there, but that is seldom a proof. An importer, a flag
// library or a store through an alias may have changed it:
//
//	var settings = &Settings{}     // filled in by json.Unmarshal
//	var regions = map[string]int{} // filled in by a function that main calls
//
// To take all such memory for unknown would lose the defaults, which are what most users get. To take the
// defaults for certain would make the code behind "if settings.Attempts > 0" dead. So a path does one or the other.
// By default it presumes that the defaults hold, and the run records that. If that leaves code unreached, the
// observer runs the function again with [Machine.StartDoubting], and then only a proof rules a branch out.

// Presumed reports whether the present run has taken a default for the value of inherited memory, with no proof.
func (m *Machine) Presumed() bool { return m.run.presumed }

// inherited reports whether a pointer leads to a cell that is older than the run, and that the path has not written.
func (m *Machine) inherited(st *State, p *Value) bool {
	if p.Kind == Choice {
		return slices.ContainsFunc(p.Parts, func(alt *Value) bool { return m.inherited(st, alt) })
	}
	if p.Kind != Pointer {
		return false
	}
	then := m.rest[p.Object]
	if then == nil && p.Object&madeHere != 0 {
		return false
	}
	if p.Str != "" {
		then = m.places[p.Str]
	}
	now := st.heap.get(p.Object)
	for _, name := range p.path {
		if now == nil || now == then {
			break
		}
		if now.Kind != Record {
			return false
		}
		now = now.Own(name)
		if then != nil {
			then = then.Own(name)
		}
	}
	return now == nil || now == then
}

// Typical reports whether a pointer leads to an inherited object that tells no more than its type does. That is so if one
// constructor makes all values of the type, since the fields of an unknown one are worked out from the same constructor.
func (m *Machine) Typical(p *Value) bool {
	typ := madeAs(p)
	if typ == "" || m.rest[p.Object] == nil || p.Site.Caller != nil {
		return false
	}
	makers := 0
	for _, dir := range m.directories(typ) {
		makers += len(dir.Makers[typ])
	}
	path, _ := ir.Split(typ)
	return makers == 1 && m.Program.Own(path)
}

// Touched reports whether a path has made, or written to, the object that a value points to.
func (m *Machine) Touched(st *State, p *Value) bool {
	return (p.Kind == Pointer || p.Kind == Unknown) && st.heap.get(address(p).Object) != nil
}

// readInherited returns what a load through p yields, given the value that the stores in sight leave there.
func (m *Machine) readInherited(st *State, p, v *Value, kind ir.Kind) *Value {
	if v.Kind == Unknown || !m.inherited(st, p) {
		return v
	}
	name := placeOf(p)
	if name != "" && m.proved(name, v, kind) {
		return v
	}
	if !mayDiffer(v, kind, isElement(p)) {
		return v
	}
	if !st.doubts {
		m.run.presumed = true
		return v
	}
	if kind == ir.Struct {
		return blur(v, Given)
	}
	return Join(v, NewUnknown(HashText(p.ID, "inherited"), Given))
}

// unset stands for the fields that a constructor has left out of a struct of the user's, once that is inherited.
var unset = Zero.Tainted(leftUnset)

// withUnset marks the fields that a struct does not hold as unset, in the structs within it too.
func withUnset(v *Value) *Value {
	if v.Kind == Constant && v.IsZero() {
		return unset
	}
	if v.Kind != Record || v.Base != nil {
		return v
	}
	v = v.Copy()
	v.Base, v.Fields = unset, slices.Clone(v.Fields)
	for i, f := range v.Fields {
		if f.Value.Kind == Record {
			v.Fields[i].Value = withUnset(f.Value)
		}
	}
	return v
}

// unsetField returns what a field holds that its constructor has left out. Zero is no
// default to speak of if there is a way to fill the field in later, as a decoder does.
func (m *Machine) unsetField(name string) *Value {
	path, _ := ir.Split(name)
	if !strings.Contains(name, ".") || !m.Program.Own(path) {
		return Zero
	}
	other := NewUnknown(HashText(0, name), Given)
	switch place := m.Written(name); {
	case place.Kind == ir.Struct:
		return unset
	case place.Mutated || place.Escapes:
		return Join(Zero, m.unseenField(other, name))
	case place.Kind.Scalar() && ir.Exported(name):
		return Join(Zero, other)
	}
	return Zero
}

// mayDiffer reports whether an inherited cell is worth doubting. Two sorts are not, though no proof says that
// they stay as they are: one client or function in place of another takes the code the same way, and
// the elements of a table of statuses or waits are the very policy that is to be judged.
func mayDiffer(v *Value, kind ir.Kind, element bool) bool {
	if v.IsSet() != Yes {
		return true
	}
	return !element && (kind.Scalar() || kind == ir.List)
}

// isElement reports whether a pointer leads to an element of a list or an array.
func isElement(p *Value) bool { return len(p.path) > 0 && placeOf(p) == "" }

// proved reports whether a field or a package variable can hold nothing but v, which the stores in sight leave in it.
func (m *Machine) proved(name string, v *Value, kind ir.Kind) bool {
	path, _ := ir.Split(name)
	place := m.Written(name)
	if m.Program.Package(path) == nil || ir.Exported(name) || place.Escapes || kind == ir.Struct {
		return false
	}
	if kind == ir.List && v.IsSet() == Yes {
		return !place.Mutated // a slice does not grow through an alias
	}
	return !place.Mutated && !place.Varied
}

// lacks returns the result of looking for something in a map that does not hold it, as far as the stores in sight show.
// It returns nil if the map is taken at its word, and else an unknown that stands for what may be there.
func (m *Machine) lacks(st *State, in, sought *Value) *Value {
	if !m.inherited(st, in) || m.tables[in.Object] {
		return nil
	}
	// Nobody keeps a map that stays empty. And a table that judges a reply is the policy that we are after.
	filled := len(m.Content(st, in).Fields) > 0
	if filled && sought.Has(Reply) {
		return nil
	}
	if filled && !st.doubts {
		m.run.presumed = true
		return nil
	}
	return Derive("entry", in, sought).Tainted(Given)
}

// A flag that is only ever set to true stays true, whatever other goroutines do:
//
//	if !s.started { return errNotStarted }
//
// Such a test lets every attempt through if it lets the first through, unlike the test of a stop flag.

// latchFact is the id of the fact that a path has found the flag at an address set.
func latchFact(p *Value) uint64 { return HashText(p.ID, "latched") }

// latch notes that a path has found the flag at an address set.
func (m *Machine) latch(st *State, p *Value) {
	name := placeOf(p)
	if name == "" || ir.Exported(name) {
		return
	}
	place := m.Written(name)
	cleared := place.Varied || place.Escapes || slices.Contains(place.Consts, ir.Const{})
	if place.Mutated && !cleared {
		st.Note(latchFact(p), True)
	}
}
