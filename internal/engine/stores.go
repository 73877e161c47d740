package engine

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
)

// A run begins with objects and package variables that it did not see being
// set. This file finds what they can hold, by running the code that sets them.

// stores are what one function leaves in fields and package variables. They observe the run that finds that out.
type stores struct {
	Bystander
	writes  []write
	final   *State // nil while the function runs, or if it never returns
	running bool
}

type write struct {
	by    *ir.Func
	place string // a field, a package variable, or the type of a new struct
	addr  *Value
}

// Step implements [Observer].
func (s *stores) Step(fr *Frame, in *ir.Instr, st *State, result *Value) *Value {
	switch {
	case in.Op == ir.Alloc && in.Type.Kind == ir.Struct && in.Type.Name != "":
		s.writes = append(s.writes, write{fr.Func, in.Type.Name, result})
	case in.Op == ir.Store:
		for _, p := range fr.Operand(st, in.Args[0]).Alts() {
			if place := placeOf(p); place != "" {
				s.writes = append(s.writes, write{fr.Func, place, p})
			}
		}
	}
	return result
}

// Call implements [Observer]. What a callee that never returns stores is wanted all the same, as is what follows it.
func (s *stores) Call(c *Call, callee *Code) []*State {
	if c.Sig.Fallible() && len(c.Sig.Results) == 1 && c.EffectsOf(callee)&Sends != 0 || c.OnlyLogs() {
		return c.Skip(callee) // it returns nothing to store
	}
	if callee.IsInit() {
		before := c.On(c.State.Clone())
		if out := c.FollowApart(callee); len(out) > 0 {
			return out
		}
		return before.Skip(callee)
	}
	if c.InHelper() {
		return c.Consult(callee)
	}
	before := c.On(c.State.Clone())
	if out := c.Consult(callee); len(out) > 0 {
		return out
	}
	return before.Skip(callee)
}

// placeOf names the field or package variable that a pointer points to, if any.
func placeOf(p *Value) string {
	if p.Kind != Pointer {
		return ""
	}
	if len(p.path) == 0 {
		return p.Str
	}
	if name := p.path[len(p.path)-1]; strings.Contains(name, ".") {
		return name
	}
	return ""
}

// longAgo is the epoch in which all stores were made.
const longAgo = math.MinInt32

func (m *Machine) storesOf(fn *ir.Func) *stores {
	c := m.Named(fn.Name)
	s := m.stores[c]
	if s != nil {
		return s
	}
	s = &stores{running: fn.Regs <= useSteps} // a longer function is a generated table
	if m.stores[c] = s; s.running {
		defer func() { s.running = false }()
		m.Run(s, longAgo, func() {
			m.run.budget = newBudget(0, storeSteps)
			if fn.IsInitializer() {
				m.run.inits = c.Package
			}
			if out := m.Start(c, nil); len(out) > 0 && !m.run.exhausted() {
				s.final = m.MergeAll(Succeeded(out))
			}
		})
	}
	return s
}

func (m *Machine) storing(fn *ir.Func) bool {
	s := m.stores[m.Named(m.entryOf(fn).Name)]
	return s != nil && s.running
}

// directories returns the code that may write a place: its own package's, and that being analysed.
func (m *Machine) directories(place string) []*ir.Directory {
	path, _ := ir.Split(place)
	home := m.Program.Home()
	if dir := m.Program.Package(path); dir != nil && dir != home {
		return []*ir.Directory{dir, home}
	}
	return []*ir.Directory{home}
}

// Written gathers how a field or a package variable is written.
func (m *Machine) Written(name string) *ir.Place {
	all := m.written[name]
	if all != nil {
		return all
	}
	all = new(ir.Place)
	for _, dir := range m.directories(name) {
		if p := dir.Places[name]; p != nil {
			all.Add(p)
		}
		if dir.Overwritten[ownerOf(name)] {
			all.Varied = true
		}
	}
	m.written[name] = all
	return all
}

// ownerOf returns the struct type that a field belongs to.
func ownerOf(field string) string { return field[:max(strings.LastIndexByte(field, '.'), 0)] }

// Mutable reports whether a pointer leads to a field or a package variable that is written after it is first set.
func (m *Machine) Mutable(p *Value) bool {
	place := placeOf(p)
	return place != "" && m.Written(place).Mutated
}

// settled reports whether a field keeps the value that it was made with, whoever gets hold of its struct.
func (m *Machine) settled(field string) bool {
	path, name := ir.Split(field)
	if !strings.Contains(name, ".") || ir.Exported(field) || m.Program.Package(path) == nil {
		return false
	}
	place := m.Written(field)
	return !place.Mutated && !place.Escapes && len(place.Inner) == 0
}

// unseenField returns a field of a struct whose making was not seen.
func (m *Machine) unseenField(of *Value, name string) *Value {
	v := of.Part(name)
	if of.Has(Reply) || !strings.Contains(name, ".") || strings.HasPrefix(name, TextKey) {
		return v
	}
	return m.holds(name).Each(func(alt *Value) *Value {
		if alt.Kind != Unknown {
			return alt
		}
		return &Value{ID: v.ID, Taint: v.Taint | alt.Taint, Drawn: v.Drawn, Moved: v.Moved, Str: alt.Str, Type: alt.Type, NonZero: alt.NonZero}
	})
}

// global returns what a package variable holds.
func (m *Machine) global(name string) *Value {
	if strings.HasSuffix(name, ".init$guard") {
		return Zero
	}
	// While a package is initialized, a variable that has not been written yet is zero.
	if path, _ := ir.Split(name); path == m.run.inits && !m.Written(name).Escapes {
		return Zero
	}
	return m.holds(name)
}

// maxWriters is how many functions are run to learn what one place holds. One that more of them write holds data, and no setting.
const maxWriters = 12

// holds returns all that a field or a package variable can hold.
func (m *Machine) holds(name string) *Value {
	if v := m.places[name]; v != nil && !m.run.blind {
		return v
	}
	anything := NewUnknown(HashText(11, name), Given)
	if m.run.blind {
		return anything
	}
	place := m.Written(name)
	if slices.ContainsFunc(place.Writers, m.storing) {
		return anything // a writer reads it, and it is too early to say more
	}
	m.places[name] = anything
	all := m.world.Variable(name)
	if path, _ := ir.Split(name); m.Program.Package(path) != nil {
		all = m.gather(name, place, anything)
	}
	if all == nil {
		return anything
	}
	for _, inner := range place.Inner {
		all = all.Each(func(v *Value) *Value { return m.loosen(v, inner, place.Kind) })
	}
	if place.Mutated {
		all = all.Each(func(v *Value) *Value {
			if v.Kind == Unknown || v.Kind == Constant && all.Kind == Choice {
				return v.Tainted(Volatile)
			}
			return v
		})
	}
	if all.Kind == Pointer && place.Kind == ir.Map && !place.Aliased && !place.Escapes && !ir.Exported(name) {
		m.tables[all.Object] = true
	}
	m.places[name] = all
	return all
}

func (m *Machine) gather(name string, place *ir.Place, anything *Value) (all *Value) {
	path, rest := ir.Split(name)
	isField := strings.Contains(rest, ".")
	writers, owner := place.Writers, ""
	if isField {
		owner = ownerOf(name)
		if !m.Program.Own(path) && ir.Exported(owner) && ir.Exported(name) && place.Kind == ir.Pointer {
			return anything // whoever made the dependency's object may well have replaced it
		}
		var makers []*ir.Func
		for _, dir := range m.directories(name) {
			makers = append(makers, dir.Makers[owner]...)
		}
		if len(makers) == 0 && len(writers) == 0 && place.Kind != ir.Struct && place.Kind != ir.Pointer {
			return anything
		}
		if len(makers) == 0 || len(writers) == 0 {
			all, makers = Zero, nil
		}
		for _, fn := range makers {
			if !slices.Contains(writers, fn) {
				writers = append(slices.Clip(writers), fn)
			}
		}
	} else if !slices.ContainsFunc(writers, (*ir.Func).IsInit) {
		all = Zero
	}

	if len(writers) > maxWriters && !place.Mutated && (place.Kind == ir.Pointer || place.Kind == ir.Interface || place.Kind == ir.Function) {
		// What some of them store is in sight all the same.
		writers, all = slices.SortedFunc(slices.Values(writers), func(a, b *ir.Func) int { return cmp.Compare(a.Name, b.Name) })[:maxWriters], anything
	}
	collection := place.Kind == ir.List || place.Kind == ir.Bytes
	if len(writers) > maxWriters || collection && place.Mutated && len(place.Writers) > 1 || place.Kind.Scalar() && place.Kind != ir.Duration && place.Computed {
		if place.Kind == ir.Duration {
			return anything.Tainted(Hidden)
		}
		return anything
	}
	height := 2
	if place.Kind.Scalar() && place.Computed {
		height = 0
	}
	if !isField && !place.Varied && place.Kind.Scalar() {
		writers = nil // there is no need to run them
		for _, k := range place.Consts {
			all = Join(all, constantOf(k.Num, k.Str))
		}
	}
	for _, fn := range writers {
		all = Join(all, m.leaves(m.entryOf(fn), fn, name, owner, height))
	}
	// Other packages and decoders set what is exported. A variable that holds an object or a text is taken at its word.
	scalar := all == nil || !slices.ContainsFunc(all.Alts(), func(v *Value) bool { return v.Kind != Constant && v.Kind != Unknown })
	scalar = scalar && (isField || all == nil || all.Kind != Constant || all.Str == "")
	if place.Escapes || ir.Exported(name) && (scalar || isField && ir.Exported(owner)) {
		all = Join(all, anything)
	}
	return all
}

// entryOf returns the function to run in order to see what a writer stores. A package's
// variables and its init functions are run together, since each builds on those before it.
func (m *Machine) entryOf(writer *ir.Func) *ir.Func {
	if !writer.IsInit() {
		return writer
	}
	path, _ := ir.Split(writer.Name)
	if initializer := m.Named(ir.Qualify(path, "init")); initializer != nil {
		return initializer.Func
	}
	return writer
}

// leaves returns what writer leaves in a place when entry is run. Where that
// is one of entry's arguments, entry's callers are run too, to the given height.
func (m *Machine) leaves(entry, writer *ir.Func, place, owner string, height int) (all *Value) {
	h := m.storesOf(entry)
	if h.final == nil {
		return NewUnknown(HashText(12, place), Hidden)
	}
	for _, w := range h.writes {
		switch {
		case w.by != writer:
		case w.place == place:
			all = Join(all, m.keep(h.final, withoutPrior(m.Peek(h.final, w.addr).Sharp(), w.addr)))
		case w.place == owner:
			all = Join(all, m.keep(h.final, m.Get(h.final, w.addr, place)))
		}
	}
	path, _ := ir.Split(entry.Name)
	callers := m.Program.Package(path).Users[entry.Name]
	if all == nil || !all.Has(Given) || height == 0 || len(callers) == 0 || len(callers) > maxWriters {
		return all
	}
	var passed *Value
	for _, caller := range callers {
		v := m.leaves(caller, writer, place, owner, height-1)
		if v == nil || m.storesOf(caller).final == nil {
			return all
		}
		passed = Join(passed, v)
	}
	if entry.Exported {
		return Join(all, passed)
	}
	return passed
}

// withoutPrior leaves out of a field's final value what the field held before its writer ran. That is only what some writer stores:
//
//	if c.client == nil {
//		c.client = newClient()
//	}
func withoutPrior(v, field *Value) *Value {
	if v.Kind != Choice || field.Base == nil || len(field.path) != 1 {
		return v
	}
	prior := field.Base.Part("*").Part(field.path[0])
	return cmp.Or(v.Each(func(alt *Value) *Value {
		if alt.Kind == Unknown && alt.ID == prior.ID {
			return nil
		}
		return alt
	}), v)
}

// keep makes the objects that a value leads to outlast the run that made them.
func (m *Machine) keep(st *State, v *Value) *Value {
	if v.Kind == Pointer && v.Object&madeHere != 0 && m.rest[v.Object] == nil {
		if content := st.heap.get(v.Object); content != nil {
			m.rest[v.Object] = content
			if path, _ := ir.Split(madeAs(v)); m.Program.Own(path) {
				m.rest[v.Object] = withUnset(content)
			}
			m.keep(st, content)
		}
	}
	for _, part := range v.Parts {
		m.keep(st, part)
	}
	for _, f := range v.Fields {
		m.keep(st, f.Value)
	}
	if v.Base != nil {
		m.keep(st, v.Base)
	}
	return v
}

// loosen allows for a field of a kept value being written later, through the place that holds the value.
func (m *Machine) loosen(v *Value, inner string, k ir.Kind) *Value {
	vary := func(content *Value) *Value {
		return content.With(inner, Join(m.Field(content, inner), NewUnknown(HashText(content.ID, inner), Hidden|Volatile)))
	}
	switch {
	case k == ir.Struct:
		return vary(v)
	case v.Kind == Pointer && len(v.path) == 0 && m.rest[v.Object] != nil:
		m.rest[v.Object] = vary(m.rest[v.Object])
	}
	return v
}

// Adopt lets an object that a field or a package variable holds take on the
// settings that some functions give it later, as init often does. It returns p.
func (m *Machine) Adopt(p *Value, configurers func() []*ir.Func) *Value {
	if m.Epoch < 0 {
		return p // the functions may be running
	}
	for _, p := range p.Alts() {
		made := m.rest[p.Object]
		if p.Kind != Pointer || made == nil || m.adopted[p.Object] {
			continue
		}
		m.adopted[p.Object] = true
		for _, fn := range configurers() {
			final := m.storesOf(fn).final
			if final == nil || final.heap.get(p.Object) == nil {
				continue
			}
			for _, f := range final.heap.get(p.Object).Fields {
				if f.Value.ID != rawField(made, f.Name).ID {
					m.rest[p.Object] = m.rest[p.Object].With(f.Name, m.keep(final, f.Value))
				}
			}
		}
	}
	return p
}
