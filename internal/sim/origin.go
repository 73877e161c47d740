package sim

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
)

// A run begins with objects and package variables that it did not see being
// set. This file finds what they can hold, by running the code that sets them.

// A harvest is what one function leaves in fields and package variables.
type harvest struct {
	writes  []write
	final   *state // nil while the function runs, or if it never returns
	running bool
}

type write struct {
	by    *ir.Func
	place string // a field, a package variable, or the type of a new struct
	addr  *value
}

func (h *harvest) made(fr *frame, in *ir.Instr, p *value) {
	if h != nil && in.Type.Kind == ir.Struct && in.Type.Name != "" {
		h.writes = append(h.writes, write{fr.Func, in.Type.Name, p})
	}
}

func (h *harvest) stored(fr *frame, p *value) {
	if h == nil {
		return
	}
	for _, p := range p.alts() {
		if place := placeOf(p); place != "" {
			h.writes = append(h.writes, write{fr.Func, place, p})
		}
	}
}

// placeOf names the field or package variable that a pointer points to, if any.
func placeOf(p *value) string {
	if p.kind != pointer {
		return ""
	}
	if len(p.path) == 0 {
		return p.str
	}
	if name := p.path[len(p.path)-1]; strings.Contains(name, ".") {
		return name
	}
	return ""
}

func (m *Machine) harvestOf(fn *ir.Func) *harvest {
	c := m.named(fn.Name)
	h := m.harvests[c]
	if h == nil {
		h = new(harvest)
		m.harvests[c] = h
		if fn.Regs > MaxSteps {
			return h // a generated table, most likely
		}
		h.running = true
		defer func() { h.running = false }()
		r := &run{harvest: h, limit: harvestSteps + 2*fn.Regs}
		m.during(r, func() {
			if _, out := m.start(c); len(out) > 0 && !r.exhausted() {
				h.final = m.mergeAll(succeeded(out))
			}
		})
	}
	return h
}

func (m *Machine) harvesting(fn *ir.Func) bool {
	h := m.harvests[m.named(fn.Name)]
	return h != nil && h.running
}

// directories returns the code that may write a place: its own package's, and that being analysed.
func (m *Machine) directories(place string) []*ir.Directory {
	path, _ := ir.Split(place)
	home := m.prog.Home()
	if dir := m.prog.Package(path); dir != nil && dir != home {
		return []*ir.Directory{dir, home}
	}
	return []*ir.Directory{home}
}

// written gathers how a place is written.
func (m *Machine) written(name string) (all ir.Place) {
	for _, dir := range m.directories(name) {
		if p := dir.Places[name]; p != nil {
			all.Writers, all.Inner = slices.Concat(all.Writers, p.Writers), slices.Concat(all.Inner, p.Inner)
			all.Mutated, all.Escapes = all.Mutated || p.Mutated, all.Escapes || p.Escapes
			all.Consts, all.Varied = slices.Concat(all.Consts, p.Consts), all.Varied || p.Varied
			all.Computed, all.Kind = all.Computed || p.Computed, max(all.Kind, p.Kind)
		}
	}
	return all
}

func (m *Machine) mutated(place string) bool { return place != "" && m.written(place).Mutated }

// settled reports whether a field keeps the value that it was made with, whoever gets hold of its struct.
func (m *Machine) settled(field string) bool {
	path, name := ir.Split(field)
	if !strings.Contains(name, ".") || ir.Exported(field) || m.prog.Package(path) == nil {
		return false
	}
	place := m.written(field)
	return !place.Mutated && !place.Escapes && len(place.Inner) == 0
}

// unseenField returns a field of a struct whose making was not seen.
func (m *Machine) unseenField(of *value, name string) *value {
	v := of.part(name)
	if of.has(reply) || !strings.Contains(name, ".") || strings.HasPrefix(name, textKey) {
		return v
	}
	return m.holds(name).each(func(alt *value) *value {
		if alt.kind != unknown {
			return alt
		}
		return &value{id: v.id, taint: v.taint | alt.taint, drawn: v.drawn, str: alt.str, typ: alt.typ, nonzero: alt.nonzero}
	})
}

// global returns what a package variable holds.
func (m *Machine) global(name string) *value {
	if strings.HasSuffix(name, ".init$guard") {
		return zero
	}
	return m.holds(name)
}

// maxWriters is how many functions are run to learn what one place holds.
const maxWriters = 12

// holds returns all that a field or a package variable can hold.
func (m *Machine) holds(name string) *value {
	if v := m.places[name]; v != nil {
		return v
	}
	anything := newUnknown(hashText(11, name), given)
	place := m.written(name)
	if slices.ContainsFunc(place.Writers, m.harvesting) {
		return anything // a writer reads it, and it is too early to say more
	}
	m.places[name] = anything
	all := m.defaults[name]
	if path, _ := ir.Split(name); m.prog.Package(path) != nil {
		all = m.gather(name, place, anything)
	}
	if all == nil {
		return anything
	}
	for _, inner := range place.Inner {
		all = all.each(func(v *value) *value { return m.loosen(v, inner, place.Kind) })
	}
	if place.Mutated {
		all = all.each(func(v *value) *value {
			if v.kind == unknown || v.kind == constant && all.kind == choice {
				return v.tainted(volatile)
			}
			return v
		})
	}
	m.places[name] = all
	return all
}

func (m *Machine) gather(name string, place ir.Place, anything *value) (all *value) {
	path, rest := ir.Split(name)
	isField := strings.Contains(rest, ".")
	writers, owner := place.Writers, ""
	if isField {
		owner = name[:strings.LastIndexByte(name, '.')]
		if !m.prog.Own(path) && ir.Exported(owner) && ir.Exported(name) && place.Kind == ir.Pointer {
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
			all, makers = zero, nil
		}
		for _, fn := range makers {
			if !slices.Contains(writers, fn) {
				writers = append(slices.Clip(writers), fn)
			}
		}
	} else if !slices.ContainsFunc(writers, (*ir.Func).IsInit) {
		all = zero
	}

	collection := place.Kind == ir.List || place.Kind == ir.Bytes
	if len(writers) > maxWriters || collection && place.Mutated && len(place.Writers) > 1 || place.Kind.Scalar() && place.Kind != ir.Duration && place.Computed {
		if place.Kind == ir.Duration {
			return anything.tainted(hidden)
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
			all = join(all, constantOf(k.Num, k.Str))
		}
	}
	for _, fn := range writers {
		all = join(all, m.leaves(fn, fn, name, owner, height))
	}
	// Other packages and decoders set what is exported. A variable that holds an object or a text is taken at its word.
	scalar := all == nil || !slices.ContainsFunc(all.alts(), func(v *value) bool { return v.kind != constant && v.kind != unknown })
	scalar = scalar && (isField || all == nil || all.kind != constant || all.str == "")
	if place.Escapes || ir.Exported(name) && (scalar || isField && ir.Exported(owner)) {
		all = join(all, anything)
	}
	return all
}

// leaves returns what writer leaves in a place when entry is run. Where that
// is one of entry's arguments, entry's callers are run too, to the given height.
func (m *Machine) leaves(entry, writer *ir.Func, place, owner string, height int) (all *value) {
	h := m.harvestOf(entry)
	if h.final == nil {
		return newUnknown(hashText(12, place), hidden)
	}
	for _, w := range h.writes {
		switch {
		case w.by != writer:
		case w.place == place:
			all = join(all, m.keep(h.final, m.peek(h.final, w.addr).sharp()))
		case w.place == owner:
			all = join(all, m.keep(h.final, m.get(h.final, w.addr, place)))
		}
	}
	path, _ := ir.Split(entry.Name)
	callers := m.prog.Package(path).Users[entry.Name]
	if all == nil || !all.has(given) || height == 0 || len(callers) == 0 || len(callers) > maxWriters {
		return all
	}
	var passed *value
	for _, caller := range callers {
		v := m.leaves(caller, writer, place, owner, height-1)
		if v == nil || m.harvestOf(caller).final == nil {
			return all
		}
		passed = join(passed, v)
	}
	if entry.Exported {
		return join(all, passed)
	}
	return passed
}

// keep makes the objects that a value leads to outlast the run that made them.
func (m *Machine) keep(st *state, v *value) *value {
	if v.kind == pointer && v.obj&madeHere != 0 && m.rest[v.obj] == nil {
		if content := st.heap.get(v.obj); content != nil {
			m.rest[v.obj] = content
			m.keep(st, content)
		}
	}
	for _, part := range v.parts {
		m.keep(st, part)
	}
	for _, f := range v.fields {
		m.keep(st, f.value)
	}
	if v.base != nil {
		m.keep(st, v.base)
	}
	return v
}

// loosen allows for a field of a kept value being written later, through the place that holds the value.
func (m *Machine) loosen(v *value, inner string, k ir.Kind) *value {
	vary := func(content *value) *value {
		return content.with(inner, join(m.field(content, inner), newUnknown(hashText(content.id, inner), hidden|volatile)))
	}
	switch {
	case k == ir.Struct:
		return vary(v)
	case v.kind == pointer && len(v.path) == 0 && m.rest[v.obj] != nil:
		m.rest[v.obj] = vary(m.rest[v.obj])
	}
	return v
}
