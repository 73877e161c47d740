package sim

import (
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
)

// The low bit of an object's id tells those that the machine made from those that were there before.
const madeHere = 1

// alloc makes an object. Paths that pass one site in one turn of a loop share its id.
func (m *Machine) alloc(st *state, site *Site, role string, content *value) *value {
	obj := hash(hashText(site.id, role), uint64(m.epoch)) | madeHere
	st.heap = st.heap.put(obj, content)
	return &value{kind: pointer, id: obj, obj: obj, site: site}
}

func globalNamed(name string) *value {
	obj := hashText(6, name) &^ madeHere
	return &value{kind: pointer, id: obj, obj: obj, str: name}
}

// address turns anything that may be a pointer into one. It returns nil for nil.
func address(p *value) *value {
	switch p.kind {
	case pointer:
		return p
	case constant:
		return nil
	}
	obj := p.id &^ madeHere
	return &value{kind: pointer, id: obj, obj: obj, base: p, taint: p.taint}
}

// within returns the address of a field or an element of what p points to.
func within(p *value, name string) *value {
	q := p.each(func(p *value) *value {
		if p = address(p); p == nil {
			return nil
		}
		return &value{
			kind: pointer, id: hashText(p.id, name), obj: p.obj, path: append(slices.Clip(p.path), name),
			base: p.base, str: p.str, site: p.site, taint: p.taint,
		}
	})
	if q == nil {
		return newUnknown(hashText(p.id, name), hidden|reply) // a nil pointer: what follows is in doubt
	}
	return q
}

// object returns the content of the whole object that a pointer leads into.
func (m *Machine) object(st *state, p *value) *value {
	if v := st.heap.get(p.obj); v != nil {
		return v
	}
	switch {
	case m.rest[p.obj] != nil:
		return m.rest[p.obj]
	case p.str != "":
		return m.global(p.str)
	case p.base != nil && p.base.kind == thing:
		return p.base
	case p.base != nil:
		return p.base.part("*")
	}
	return newUnknown(p.obj, hidden)
}

// untouched returns what an object holds on a path that has not written it,
// given its content on one that has. It returns nil if it is not there at all.
func (m *Machine) untouched(obj uint64, written *value) *value {
	switch {
	case m.rest[obj] != nil || obj&madeHere != 0:
		return m.rest[obj]
	case written.kind == record && written.base != nil:
		return written.base
	case written.kind == blurred:
		return written
	}
	return newUnknown(obj, given)
}

// peek reads through a pointer, and leaves what it finds blurred if it is.
func (m *Machine) peek(st *state, p *value) *value {
	v := p.each(func(p *value) *value {
		if p = address(p); p == nil {
			return nil
		}
		v := m.object(st, p)
		for _, name := range p.path {
			v = m.field(v, name)
		}
		return v
	})
	if v == nil {
		return newUnknown(hashText(p.id, "*"), hidden)
	}
	return v
}

// get reads a field through a pointer to a struct.
func (m *Machine) get(st *state, p *value, name string) *value {
	return m.peek(st, within(p, name)).sharp()
}

// set writes a field through a pointer to a struct.
func (m *Machine) set(st *state, p *value, name string, v *value) { m.store(st, within(p, name), v) }

// store writes through a pointer. If that is one of several, all are written.
func (m *Machine) store(st *state, p, v *value) {
	for _, p := range p.alts() {
		if p = address(p); p == nil {
			continue
		}
		content := v
		if len(p.path) > 0 {
			content = m.update(m.object(st, p), p.path, v)
		}
		st.heap = st.heap.put(p.obj, content)
	}
}

func (m *Machine) update(in *value, path []string, v *value) *value {
	if len(path) > 1 {
		v = m.update(m.field(in, path[0]), path[1:], v)
	}
	return in.with(path[0], v)
}

// field returns a field of a struct, or an entry of an array or a map.
func (m *Machine) field(v *value, name string) *value {
	if f := v.own(name); f != nil {
		return f
	}
	switch v.kind {
	case constant:
		return zero
	case record:
		return m.field(baseOf(v), name)
	case blurred:
		if m.settled(name) {
			return m.field(v.base, name)
		}
		return blur(m.field(v.base, name), v.taint)
	case choice:
		return v.each(func(alt *value) *value { return m.field(alt, name) })
	}
	return m.unseenField(v, name)
}

// obscure notes that code out of sight may have changed what p points to.
func (m *Machine) obscure(st *state, p *value, t taint) {
	for _, p := range p.alts() {
		if p.kind == pointer {
			m.store(st, p, blur(m.peek(st, p), t))
		}
	}
}

// Entries of maps and arrays are fields, named after their key.
const (
	textKey    = "="
	unknownKey = "?"
)

func entryName(k *value) string {
	switch {
	case k.kind != constant:
		return unknownKey + strconv.FormatUint(k.id, 36)
	case k.str != "":
		return textKey + k.str
	}
	return strconv.FormatFloat(k.num, 'f', -1, 64)
}

// entryKey is the inverse of entryName.
func entryKey(name string) *value {
	if s, ok := strings.CutPrefix(name, textKey); ok {
		return text(s)
	}
	if n, err := strconv.ParseFloat(name, 64); err == nil {
		return number(n)
	}
	return newUnknown(hashText(7, name), hidden)
}

// closed reports whether all the keys of a map's content are known.
func closed(content *value) bool {
	return content.kind == constant || content.kind == record && content.base == nil &&
		!slices.ContainsFunc(content.fields, func(f field) bool { return strings.HasPrefix(f.name, unknownKey) })
}

// content returns what a map, a slice or a pointer holds; nil holds nothing.
func (m *Machine) content(st *state, p *value) *value {
	if p.isZero() {
		return zero
	}
	return m.peek(st, p)
}

// lookup reads a map or an array, and tells whether the key is in it.
func (m *Machine) lookup(content, k *value) (v, found *value) {
	m.run.trial.tabled(k, content)
	name := entryName(k)
	if v := content.own(name); v != nil {
		if v.kind == choice {
			return v, derive("found", v)
		}
		return v.sharp(), truth
	}
	if closed(content) && (k.kind == constant || len(content.fields) == 0) {
		return zero, zero
	}
	v = derive("entry", content, k)
	for _, f := range content.fields {
		v.inherit(f.value)
	}
	if k.has(random) {
		v.id = hash(v.id, uint64(m.epoch))
	}
	return v, derive("found", v)
}

// newList makes a slice of the given elements.
func (m *Machine) newList(st *state, site *Site, elems []*value) *value {
	fields := make([]field, len(elems))
	for i, e := range elems {
		fields[i] = field{strconv.Itoa(i), e}
	}
	list := m.alloc(st, site, "list", recordOf(nil, fields...))
	list.num = float64(len(elems))
	return list
}

// elements returns those of a slice, if they are known.
func (m *Machine) elements(st *state, list *value) ([]*value, bool) {
	if list.kind == constant {
		return nil, list.str == ""
	}
	if list.kind != pointer || list.num > maxFields {
		return nil, false
	}
	content, elems := m.peek(st, list), make([]*value, int(list.num))
	for i := range elems {
		elems[i] = m.field(content, strconv.Itoa(i)).sharp()
	}
	return elems, true
}

// loaded finishes a read of the given kind: only a struct may stay blurred.
func loaded(v *value, k ir.Kind) *value {
	switch {
	case k == ir.Struct:
		return v
	case k == ir.Duration && v.kind == blurred && !v.has(reply):
		return blur(v.base, given).sharp() // it is a setting still, whoever has set it
	}
	return v.sharp()
}
