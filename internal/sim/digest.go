package sim

import (
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"
)

// digestDepth is how many pointers a digest follows.
const digestDepth = 4

// digest boils values down to one unknown, as encoding them would: it depends
// on all that they hold, and carries their idempotency key beside that.
func (m *Machine) digest(st *state, how string, values ...*value) *value {
	d := digester{m, st, derive(how)}
	for _, v := range values {
		d.sum.id = hash(d.sum.id, d.visit(v, digestDepth))
	}
	return d.sum
}

type digester struct {
	m   *Machine
	st  *state
	sum *value
}

// visit adds the provenance of a value to the sum, and returns a hash of its content.
func (d digester) visit(v *value, depth int) (id uint64) {
	d.m.run.steps++
	switch v.kind {
	case pointer:
		if kept := d.m.rest[v.obj] != nil && depth < digestDepth; kept {
			id = v.id // a long-lived helper, such as a progress bar, is no part of the data
		} else if depth > 0 && v.base == nil && v.str == "" {
			id = d.visit(d.m.peek(d.st, v), depth-1)
		} else if v.obj&madeHere == 0 {
			id = v.id
		}
	case record:
		id = d.record(v, depth)
	case blurred:
		id = d.visit(v.base, depth)
	case choice, tuple:
		for _, part := range v.parts {
			if partID := d.visit(part, depth); !part.has(altered) {
				id += hash(partID, 8)
			}
		}
	case constant:
		id = v.id
		if name, at := d.m.keyInText(v.str); name != "" && d.sum.key == nil {
			d.sum.key = &key{name: name, value: text(v.str[at:])}
		}
	case thing:
		if v.typ != contextType {
			id = v.id
		}
	default:
		id = v.id
	}
	d.sum.inherit(v)
	return id
}

// record hashes the fields in any order, and sets aside one that is a key.
func (d digester) record(v *value, depth int) (id uint64) {
	seen := map[string]bool{}
	for ; v != nil; v = v.base {
		if v.kind != record && v.kind != blurred {
			if v.kind != constant {
				id += d.visit(v, depth)
			}
			break
		}
		d.sum.taint |= v.taint
		for _, f := range v.fields {
			if seen[f.name] || f.value.isZero() {
				continue
			}
			seen[f.name] = true
			if name := d.m.keyName(f.name); name != "" {
				d.sum.key = &key{name: name, value: d.m.keyValue(d.st, f.value), set: d.m.keySites[f.value]}
			} else {
				id += hashText(d.visit(f.value, depth), f.name)
			}
		}
	}
	return id
}

// keyValue is the digest of a key, or the key itself if it is plain text.
func (m *Machine) keyValue(st *state, v *value) *value {
	if elems, ok := m.elements(st, v); ok && len(elems) == 1 {
		v = elems[0]
	}
	if v.kind == constant {
		return v
	}
	return m.digest(st, "key", v)
}

// keyName returns the name on the wire of a field or map entry that holds a key, and else "".
func (m *Machine) keyName(field string) string {
	name, ok := m.keyNames[field]
	if !ok {
		if name, ok = strings.CutPrefix(field, textKey); !ok {
			name = ir.Last(field)
		}
		if name = strings.TrimPrefix(name, "Key:"); words.FieldKey(name) == words.NoKey {
			name = ""
		}
		m.keyNames[field] = name
	}
	return name
}

type keyPlace struct {
	name  string
	value int
}

func (m *Machine) keyInText(s string) (name string, value int) {
	if len(s) < len("requestid=") {
		return "", 0
	}
	place, ok := m.keyTexts[s]
	if !ok {
		place.name, place.value = words.KeyInText(s)
		m.keyTexts[s] = place
	}
	return place.name, place.value
}
