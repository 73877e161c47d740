package engine

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
)

// Two runs of the same code go the same way if they read the same things. So a run can stand for another,
// and only what it has read need be compared: a classifier that is given a response and looks at its
// status answers for every response with that status, whatever request it belongs to.

// Reads is what some runs have looked at.
type Reads struct {
	objects map[uint64]read
	texts   map[string]bool // those that other strings were tested for, in lower case
}

// A read is one of an object.
type read struct {
	pointer  *Value
	examined bool // some part of it was taken out. Else it was only encoded as a whole, as the body of a request is.
}

// Record returns what is read by the runs that f makes.
func (m *Machine) Record(f func()) *Reads {
	outer, reads := m.reads, &Reads{map[uint64]read{}, map[string]bool{}}
	defer func() {
		m.reads = outer
		outer.include(reads)
	}()
	m.reads = reads
	f()
	return reads
}

// include adds other to the reads, which may be nil.
func (r *Reads) include(other *Reads) {
	if r == nil {
		return
	}
	for _, read := range other.objects {
		r.object(read.pointer, read.examined)
	}
	maps.Copy(r.texts, other.texts)
}

// object notes a read through a pointer. The reads may be nil.
func (r *Reads) object(p *Value, examined bool) {
	if r != nil && !r.objects[p.Object].examined {
		r.objects[p.Object] = read{p, examined}
	}
}

// text notes that the course of a run may depend on a string. The reads may be nil.
func (r *Reads) text(v *Value) {
	if r == nil {
		return
	}
	for _, alt := range v.Alts() {
		if alt.Kind == Constant && alt.Str != "" {
			r.texts[strings.ToLower(alt.Str)] = true
		}
	}
}

// literals notes the strings that an instruction tests its other operands for, as in `mode == "jitter"`.
// If it has no literal, any of its operands may be the one that is searched for.
func (r *Reads) literals(in *ir.Instr, operands ...*Value) {
	if r == nil || len(operands) != len(in.Args) {
		return
	}
	hasLiteral := slices.ContainsFunc(in.Args, func(op ir.Operand) bool { return op < 0 })
	for i, v := range operands {
		if in.Args[i] < 0 || !hasLiteral {
			r.text(v)
		}
	}
}

// Inputs are the values that some runs started from, as far as they read them.
type Inputs struct {
	follows []bool   // for each pointer, in the order of a walk from the roots: its object was read
	shared  []*Value // pointers to the objects that were read, and that no root leads to
	// texts are those of the reads. If it is nil, everything about every value counts.
	texts map[string]bool
	shape uint64
}

// InputsOf returns the inputs of runs that began on a path, with the given values at hand.
// What is only passed along does not count: a string that was never examined, and where an unknown came from.
func (m *Machine) InputsOf(st *State, roots []*Value, reads *Reads) *Inputs {
	in, _ := m.inputsOf(st, roots, reads, reads.texts)
	return in
}

// inputsOf also returns the values that the walk came by.
func (m *Machine) inputsOf(st *State, roots []*Value, reads *Reads, texts map[string]bool) (*Inputs, []*Value) {
	in := &Inputs{texts: texts}
	w := &walk{m: m, st: st, Inputs: in, reads: reads}
	w.visitAll(roots)
	for object, read := range reads.objects {
		if p := read.pointer; m.isShared(p) && w.wasRead(object) && !slices.Contains(w.objects, p.Object) {
			in.shared = append(in.shared, p)
		}
	}
	slices.SortFunc(in.shared, func(a, b *Value) int { return cmp.Compare(a.Object, b.Object) })
	w.visitShared()
	in.shape = w.hash
	return in, w.values
}

// isShared reports whether a pointer leads to a package variable or an inherited object, and so means the same in every run.
func (m *Machine) isShared(p *Value) bool { return p.Str != "" || m.rest[p.Object] != nil }

// Matches reports whether runs that begin on a path, with the given values at hand, have the same inputs.
func (m *Machine) Matches(in *Inputs, st *State, roots []*Value) bool {
	_, ok := m.match(in, st, roots)
	return ok
}

// match also returns the values that the walk came by. They correspond one to one to those of any other match.
func (m *Machine) match(in *Inputs, st *State, roots []*Value) ([]*Value, bool) {
	w := &walk{m: m, st: st, Inputs: in}
	w.visitAll(roots)
	w.visitShared()
	return w.values, w.hash == in.shape
}

// A walk hashes the shape of some values and of the objects that they lead to. The shape leaves out the ids,
// which tell where and when a value was made. It does tell which of the values are one and the same.
type walk struct {
	*Inputs
	m     *Machine
	st    *State
	reads *Reads // set if the walk is to find out which pointers to follow

	hash     uint64
	pointers int
	values   []*Value
	objects  []uint64 // that it has entered
}

func (w *walk) add(n uint64) { w.hash = Hash(w.hash, n) }

func (w *walk) visitAll(values []*Value) {
	w.add(uint64(len(values)))
	for _, v := range values {
		w.visit(v)
	}
}

func (w *walk) visitShared() {
	for _, p := range w.shared {
		w.enter(p.Object)
	}
}

// enter visits what the path has put in an object.
func (w *walk) enter(object uint64) {
	if i := slices.Index(w.objects, object); i >= 0 {
		w.add(uint64(i))
		return
	}
	w.objects = append(w.objects, object)
	w.visit(w.st.heap.get(object))
}

func (w *walk) visit(v *Value) {
	if v == nil {
		w.add(0)
		return
	}
	if w.texts == nil {
		w.describe(v)
	} else {
		w.outline(v)
	}
	w.values = append(w.values, v)

	switch {
	case v.Kind == Pointer:
		w.follow(v.Object)
	case v.Kind == Unknown, w.texts != nil && v.Kind == Constant && v.Str != "": // an outline takes such a text for an unknown
		w.follow(v.ID &^ madeHere)
	}
	if v.Kind != Pointer && v.Base != nil {
		w.visit(v.Base)
	}
	for _, part := range v.Parts {
		w.visit(part)
	}
	for _, f := range v.Fields {
		if w.texts == nil || !w.isData(f) {
			w.hash = HashText(w.hash, f.Name)
			w.visit(f.Value)
		}
	}
}

// isData reports whether a field or a map's entry holds what is only passed along: a payload, or a name that was never looked for.
func (w *walk) isData(f Field) bool {
	if key, isEntry := strings.CutPrefix(f.Name, TextKey); isEntry {
		return !w.texts[strings.ToLower(key)]
	}
	if strings.HasPrefix(f.Name, UnknownKey) {
		return true
	}
	if !strings.Contains(f.Name, ".") {
		return false // an element of a list, or a knob of a library's object
	}
	switch w.m.Written(f.Name).Kind {
	case ir.String:
		return !w.texts[strings.ToLower(f.Value.Str)]
	case ir.Bytes:
		return true
	}
	return false
}

// follow enters the object of the next pointer, if that was read.
func (w *walk) follow(object uint64) {
	if w.reads != nil {
		w.follows = append(w.follows, w.wasRead(object))
	}
	follows := w.willFollow(object)
	w.pointers++
	if follows {
		w.enter(object)
	}
}

// willFollow reports whether the walk is to enter the object of the next pointer.
func (w *walk) willFollow(object uint64) bool {
	if w.reads != nil {
		return w.wasRead(object)
	}
	return w.pointers < len(w.follows) && w.follows[w.pointers]
}

func (w *walk) wasRead(object uint64) bool {
	read, ok := w.reads.objects[object]
	return read.examined || ok && w.texts == nil
}

// outline adds what a value is, but not where an unknown came from. A text counts only by how the tests that were made of any text come out for it.
func (w *walk) outline(v *Value) {
	if v.Str != "" && (v.Kind == Constant || v.Kind == Unknown) {
		text, tests := strings.ToLower(v.Str), uint64(2)
		for sought := range w.texts {
			if at := strings.Index(text, sought); at >= 0 {
				tests += HashText(Boolean(at == 0).ID+2*Boolean(strings.HasSuffix(text, sought)).ID, sought)
			}
		}
		w.add(tests)
		return
	}
	if v.Kind == Unknown || w.m.Typical(v) {
		w.add(1)
		return
	}
	w.hash = HashText(Hash(w.hash, uint64(v.Kind)+2), v.Str)
	w.add(math.Float64bits(v.Num))
	if v.Kind == Pointer && w.m.isShared(v) {
		w.add(v.ID)
	}
	// The type of a value that is only encoded and sent is as much data as its content.
	if v.Kind != Pointer || w.willFollow(v.Object) {
		w.hash = HashText(w.hash, v.Type)
	}
}

// describe adds all that is known of a value itself.
func (w *walk) describe(v *Value) {
	w.add(uint64(v.Kind) | uint64(v.Taint)<<8)
	w.add(math.Float64bits(v.Num))
	w.hash = HashText(HashText(w.hash, v.Str), v.Type)
	for _, name := range v.path {
		w.hash = HashText(w.hash, name)
	}
	older := v.Drawn != nil && v.Drawn.Epoch < w.m.run.began
	for _, is := range [...]bool{v.NonZero, v.Capped, v.Key != nil, v.Drawn != nil, older} {
		w.add(Boolean(is).ID)
	}
	switch {
	case v.Kind == Pointer && w.m.isShared(v):
		w.add(v.ID)
	case v.Kind == Thing && v.Site != nil:
		w.add(Hash(v.Site.Func.id, uint64(v.Site.Source.Line)))
	case v.Kind == Pointer || v.Kind == Unknown:
		w.add(uint64(slices.IndexFunc(w.values, func(earlier *Value) bool { return earlier.ID == v.ID }) + 1))
	}
}
