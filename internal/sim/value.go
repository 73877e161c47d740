package sim

import (
	"math"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/known/words"
)

// A value is what the machine knows of a Go value. It is never changed once made.
type value struct {
	kind    kind
	taint   taint
	nonzero bool   // an unknown that is not nil, zero or empty
	capped  bool   // an unknown number that is at most num
	id      uint64 // values with one id are equal, unless they are volatile
	num     float64
	str     string
	typ     string // the dynamic type, while the value is in an interface
	obj     uint64
	path    []string
	parts   []*value
	fields  []field
	base    *value
	site    *Site // where a pointer's object or a thing was made
	drawn   *draw // the latest reading of the clock or of a random source that went into it
	key     *key  // the idempotency key that it holds
}

type kind uint8

const (
	unknown  kind = iota // str is its text with holes, if any is known
	constant             // num and str; with neither, the zero value of any type
	pointer              // to path within object obj; also a map, a channel or a slice of length num
	record               // a struct, or what a map or an array holds: fields over base, or over zero
	tuple                // parts, and base for those beyond
	function             // str names it, and parts are what it captured
	thing                // a value of the standard library: str is its sort
	choice               // one of parts
	blurred              // base, unless code out of sight has changed it
)

// A taint tells where a value came from.
type taint uint16

const (
	given    taint = 1 << iota // the caller of the function being surveyed
	hidden                     // code out of sight
	volatile                   // it may differ each time that it is read
	random
	clock
	reply     // the outcome of the operation on trial
	status    // that outcome's status code
	stream    // that outcome's unread body
	server    // a wait that the server asked for
	uncapped  // such a wait, whatever its length
	limit     // a comparison of numbers
	picked    // one of several items, as a loop goes through them
	remaining // the time that is left until a deadline
	altered   // what code out of sight may have put in place of a value that is known
	rare      // a test of the reply for one code out of many
)

type field struct {
	name  string
	value *value
}

type draw struct {
	epoch int
	site  *Site
}

type key struct {
	name  string
	value *value
	set   *Site
}

var (
	zero  = constantOf(0, "")
	truth = constantOf(1, "")
)

func hash(a, b uint64) uint64 {
	h := (a ^ a>>31) * 0x9e3779b97f4a7c15
	h = (h ^ h>>29 ^ b) * 0xbf58476d1ce4e5b9
	return h ^ h>>32
}

func hashText(h uint64, s string) uint64 {
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 0x100000001b3
	}
	return hash(h, uint64(len(s))+1)
}

func constantOf(num float64, str string) *value {
	return &value{kind: constant, id: hashText(hash(1, math.Float64bits(num)), str), num: num, str: str}
}

func number(n float64) *value { return constantOf(n, "") }
func text(s string) *value    { return constantOf(0, s) }

func boolean(b bool) *value {
	if b {
		return truth
	}
	return zero
}

func newUnknown(id uint64, t taint) *value { return &value{id: id, taint: t} }

func tupleOf(parts ...*value) *value {
	if len(parts) == 1 {
		return parts[0]
	}
	return &value{kind: tuple, parts: parts}
}

func functionNamed(name string, captured ...*value) *value {
	return &value{kind: function, id: hashText(2, name), str: name, parts: captured}
}

func (v *value) copy() *value {
	c := *v
	return &c
}

func (v *value) has(t taint) bool { return v.taint&t != 0 }

func (v *value) tainted(t taint) *value {
	if v.taint&t == t {
		return v
	}
	v = v.copy()
	v.taint |= t
	return v
}

func (v *value) boxed(typ string) *value {
	if v.kind == choice {
		return v.each(func(alt *value) *value { return alt.boxed(typ) })
	}
	v = v.copy()
	v.typ = typ
	return v
}

func (v *value) notZero() *value {
	v = v.copy()
	v.nonzero = true
	return v
}

// A verdict is yes, no or maybe.
type verdict uint8

const (
	maybe verdict = iota
	yes
	no
)

func verdictOf(b bool) verdict {
	if b {
		return yes
	}
	return no
}

// agreed returns the verdict that all of a value's alternatives share.
func (v *value) agreed(judge func(*value) verdict) verdict {
	if v.kind != choice {
		return judge(v)
	}
	first := judge(v.parts[0])
	for _, alt := range v.parts[1:] {
		if judge(alt) != first {
			return maybe
		}
	}
	return first
}

// isSet tells whether a value is other than nil, zero, false or empty.
func (v *value) isSet() verdict {
	switch {
	case v.typ != "" || v.nonzero:
		return yes
	case v.kind == constant:
		return verdictOf(v.num != 0 || v.str != "")
	case v.kind == pointer || v.kind == function || v.kind == thing:
		return yes
	case v.kind == choice:
		return v.agreed((*value).isSet)
	}
	return maybe
}

func (v *value) isZero() bool { return v.isSet() == no }

// alts returns the values that v may be.
func (v *value) alts() []*value {
	if v.kind == choice {
		return v.parts
	}
	return []*value{v}
}

// each applies f to every alternative, and joins the results that are not nil.
func (v *value) each(f func(*value) *value) (all *value) {
	if v.kind != choice {
		return f(v)
	}
	for _, alt := range v.parts {
		all = join(all, f(alt))
	}
	return all
}

// text returns the value as a string, with holes for what is not known.
func (v *value) text() string {
	switch {
	case v.kind == constant && v.num != 0:
		return strconv.FormatFloat(v.num, 'f', -1, 64)
	case v.kind == constant, v.kind == unknown && v.str != "":
		return v.str
	}
	return words.Hole
}

// most returns the largest number that the value can be.
func (v *value) most() float64 {
	if v.kind == constant || v.capped {
		return v.num
	}
	return math.Inf(1)
}

func (v *value) atMost(n float64) *value {
	if math.IsInf(n, 0) || math.IsNaN(n) {
		return v
	}
	v = v.copy()
	v.capped, v.num = true, n
	return v
}

// own returns a field that a record or a thing holds itself, or nil.
func (v *value) own(name string) *value {
	for _, f := range v.fields {
		if f.name == name {
			return f.value
		}
	}
	return nil
}

// maxFields is the size past which a record, such as a large table, is no longer followed.
const maxFields = 96

// with returns the record v with one field set.
func (v *value) with(name string, x *value) *value {
	r := &value{kind: record, id: hash(hashText(v.id, name), x.id)}
	switch {
	case len(v.fields) >= maxFields:
		r.base = newUnknown(r.id, hidden)
	case v.kind == record:
		r.base, r.fields = v.base, append(make([]field, 0, len(v.fields)+1), v.fields...)
	case v.kind != constant:
		r.base = v
	}
	if i := slices.IndexFunc(r.fields, func(f field) bool { return f.name == name }); i >= 0 {
		r.fields[i].value = x
	} else {
		r.fields = append(r.fields, field{name, x})
	}
	return r
}

func recordOf(base *value, fields ...field) *value {
	r := &value{kind: record, base: base, fields: fields}
	if base != nil {
		r.id = base.id
	}
	for _, f := range fields {
		r.id = hash(hashText(r.id, f.name), f.value.id)
	}
	return r
}

// derive returns an unknown that is computed from the given values.
func derive(how string, from ...*value) *value {
	d := &value{id: hashText(3, how)}
	for _, v := range from {
		d.id = hash(d.id, v.id)
		d.inherit(v)
	}
	return d
}

// inherit adds the provenance of another value to one that is still being made.
func (v *value) inherit(from *value) {
	v.taint |= from.taint &^ (altered | rare)
	if from.drawn != nil && (v.drawn == nil || from.drawn.epoch > v.drawn.epoch) {
		v.drawn = from.drawn
	}
	if v.key == nil {
		v.key = from.key
	}
}

// part returns an unknown piece of v: a field, an element or what it points to.
func (v *value) part(name string) *value {
	return &value{id: hashText(v.id, name), taint: v.taint, drawn: v.drawn}
}

func blur(v *value, t taint) *value {
	if v.kind == blurred {
		return v.tainted(t)
	}
	return &value{kind: blurred, id: v.id, taint: t, base: v}
}

// sharp resolves a blurred value into what it was, or something else.
func (v *value) sharp() *value {
	if v.kind != blurred {
		return v
	}
	return join(v.base, newUnknown(hashText(v.id, "blurred"), v.taint|altered))
}
