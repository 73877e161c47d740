package sim

import (
	"math"
	"slices"
)

// maxAlts is how many values a choice tells apart.
const maxAlts = 6

// join returns a value that stands for both a and b. Either may be nil.
func join(a, b *value) *value {
	switch {
	case a == b || b == nil:
		return a
	case a == nil:
		return b
	case a.kind == tuple && b.kind == tuple && len(a.parts) == len(b.parts):
		t := &value{kind: tuple, base: join(a.base, b.base), parts: make([]*value, len(a.parts))}
		for i := range t.parts {
			t.parts[i] = join(a.parts[i], b.parts[i])
		}
		return t
	case a.kind == blurred:
		return blur(join(a.base, b), a.taint)
	case b.kind == blurred:
		return blur(join(a, b.base), b.taint)
	case a.typ == b.typ && (a.kind == record || b.kind == record) && a.kind != choice && b.kind != choice:
		return combineRecords(a, b, join)
	}
	alts := slices.Clone(a.alts())
	for _, alt := range b.alts() {
		alts = addAlt(alts, alt)
	}
	return choiceOf(alts)
}

func addAlt(alts []*value, v *value) []*value {
	for i, alt := range alts {
		switch {
		case alt.kind != v.kind || alt.typ != v.typ:
		case v.kind == unknown:
			alts[i] = joinUnknown(alt, v)
			return alts
		case v.kind == record:
			alts[i] = combineRecords(alt, v, join)
			return alts
		case alt.id == v.id:
			alts[i] = alt.tainted(v.taint)
			return alts
		}
	}
	if len(alts) < maxAlts {
		return append(alts, v)
	}
	alts[maxAlts-1] = joinUnknown(alts[maxAlts-1], v)
	return alts
}

func joinUnknown(a, b *value) *value {
	u := &value{id: a.id, nonzero: a.isSet() == yes && b.isSet() == yes}
	if a.id != b.id {
		u.id = hash(a.id+b.id, 4)
	}
	if a.kind == unknown && b.kind == unknown && a.typ == b.typ {
		u.typ = a.typ
		if a.str == b.str {
			u.str = a.str
		}
	}
	u.cover(a, b)
	return u
}

// cover gives a value that is still being made the provenance and the bound of those that it stands for.
func (v *value) cover(alts ...*value) {
	always := uncapped
	for _, alt := range alts {
		v.inherit(alt)
		v.num = max(v.num, alt.most())
		always &= alt.taint
	}
	v.taint = v.taint&^uncapped | always
	for _, alt := range alts { // it is only as new as the oldest draw that it may be
		if alt.drawn != nil && alt.drawn.epoch < v.drawn.epoch {
			v.drawn = alt.drawn
		}
	}
	if v.capped = !math.IsInf(v.num, 0); !v.capped {
		v.num = 0
	}
}

func choiceOf(alts []*value) *value {
	if len(alts) == 1 {
		return alts[0]
	}
	c := &value{kind: choice, parts: alts}
	for _, alt := range alts {
		c.id += hash(alt.id, 5)
	}
	c.cover(alts...)
	return c
}

// combineRecords combines two values, of which at least one is a record, field by field.
func combineRecords(a, b *value, combine func(a, b *value) *value) *value {
	var base *value
	if x, y := baseOf(a), baseOf(b); x != zero || y != zero {
		base = combine(x, y)
	}
	fields := make([]field, 0, max(len(a.fields), len(b.fields)))
	for _, f := range a.fields {
		fields = append(fields, field{f.name, combine(f.value, rawField(b, f.name))})
	}
	for _, f := range b.fields {
		if a.own(f.name) == nil {
			fields = append(fields, field{f.name, combine(rawField(a, f.name), f.value)})
		}
	}
	r := recordOf(base, fields...)
	r.typ = b.typ
	return r
}

// baseOf returns what a value holds where it has no field of its own.
func baseOf(v *value) *value {
	switch {
	case v.kind == constant || v.kind == record && v.base == nil:
		return zero
	case v.kind == record:
		return v.base
	}
	return v
}

// rawField is Machine.field without the search for what an unknown field can hold.
func rawField(v *value, name string) *value {
	if f := v.own(name); f != nil {
		return f
	}
	switch base := baseOf(v); base.kind {
	case constant:
		return zero
	case blurred:
		return blur(rawField(base.base, name), base.taint)
	default:
		return base.part(name)
	}
}

// widen returns a value that stands for a variable on every later turn of a
// loop, given what it held on two turns in a row.
func widen(before, now *value) *value {
	switch {
	case before == nil || now == nil || before == now:
		return now
	case now.kind == blurred:
		return now
	case now.kind == record && (before.kind == record || before.kind == constant || before.kind == unknown):
		return combineRecords(before, now, widen)
	case before.id == now.id:
		return now
	case now.kind == pointer && now.num == before.num, now.kind == thing, now.kind == function:
		return now // each turn makes its own, and one stands for all
	case now.kind == choice && slices.ContainsFunc(now.parts, isObject):
		return now
	}
	w := derive("widened", before, now)
	w.taint |= volatile
	w.nonzero = now.kind == unknown && now.nonzero
	return w
}

func isObject(v *value) bool {
	return v.kind == pointer && v.num == 0 || v.kind == thing || v.kind == function
}

// clash reports whether one value is plainly zero where the other is plainly not.
// Paths that clash are kept apart, since a later branch is likely to tell them apart.
func clash(a, b *value) bool {
	if a == b || a == nil || b == nil {
		return false
	}
	if a.kind == tuple && b.kind == tuple && len(a.parts) == len(b.parts) {
		for i := range a.parts {
			if clash(a.parts[i], b.parts[i]) {
				return true
			}
		}
	}
	if a.kind == record && b.kind == record {
		return slices.ContainsFunc(a.fields, func(f field) bool { return clash(f.value, b.own(f.name)) })
	}
	x, y := a.isSet(), b.isSet()
	return x != maybe && y != maybe && x != y
}
