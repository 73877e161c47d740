package engine

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
)

// A Value is what the machine knows of a Go value. It is never changed once made.
type Value struct {
	Kind    Kind
	NonZero bool   // an unknown that is not nil, zero or empty
	Capped  bool   // an unknown number that is at most Num
	size    uint16 // see weight
	Taint   Taint
	ID      uint64 // values with one ID are equal, unless they are volatile
	Num     float64
	Str     string
	Type    string // the dynamic type, while the value is in an interface
	Object  uint64
	path    []string
	Parts   []*Value
	Fields  []Field
	Base    *Value

	Site   *Site // where a pointer's object or a thing was made
	Drawn  *Mark // the latest reading of the clock or of a random source that went into it; for a thing, its birth
	Moved  *Move // the latest move that went into it
	Key    *Key  // that it holds
	Placed *Site // where it was itself made a key
}

// A Kind tells which fields of a value are in use, and what they mean.
type Kind uint8

// The kinds of value.
const (
	Unknown  Kind = iota // Str is its text with holes, if any is known
	Constant             // Num and Str; with neither, the zero value of any type
	Pointer              // to path within Object; also a map, a channel or a slice of length Num
	Record               // a struct, or what a map or an array holds: Fields over Base, or over zero
	Tuple                // Parts, and Base for those beyond
	Function             // Str names it, and Parts are what it captured
	Thing                // something that a world has made: Str is its sort
	Choice               // one of Parts
	Blurred              // Base, unless code out of sight has changed it
)

// A Field is one of a struct, or an entry of a map or an array.
type Field struct {
	Name  string
	Value *Value
}

// Hole stands for the unknown part of a string that is partly known.
const Hole = "\x00"

// Zero is the zero value of every type, and so also nil and false.
var (
	Zero = constantOf(0, "")
	True = constantOf(1, "")
)

// Hash combines two ids.
func Hash(a, b uint64) uint64 {
	h := (a ^ a>>31) * 0x9e3779b97f4a7c15
	h = (h ^ h>>29 ^ b) * 0xbf58476d1ce4e5b9
	return h ^ h>>32
}

// HashText combines an id and a string.
func HashText(h uint64, s string) uint64 {
	n := len(s)
	for ; len(s) >= 8; s = s[8:] {
		h = Hash(h, binary.LittleEndian.Uint64([]byte(s[:8])))
	}
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 0x100000001b3
	}
	return Hash(h, uint64(n)+1)
}

func constantOf(num float64, str string) *Value {
	return &Value{Kind: Constant, ID: HashText(Hash(1, math.Float64bits(num)), str), Num: num, Str: str}
}

// Number returns a constant.
func Number(n float64) *Value { return constantOf(n, "") }

// Text returns a constant.
func Text(s string) *Value { return constantOf(0, s) }

// Boolean returns a constant.
func Boolean(b bool) *Value {
	if b {
		return True
	}
	return Zero
}

// NewUnknown returns one of which nothing is known but its taints.
func NewUnknown(id uint64, t Taint) *Value { return &Value{ID: id, Taint: t} }

// TupleOf returns the results of a call. One result stands for itself.
func TupleOf(parts ...*Value) *Value {
	if len(parts) == 1 {
		return parts[0]
	}
	return &Value{Kind: Tuple, Parts: parts}
}

// FunctionNamed returns a func value.
func FunctionNamed(name string, captured ...*Value) *Value {
	return &Value{Kind: Function, ID: HashText(2, name), Str: name, Parts: captured}
}

// Copy returns one that may be changed until it is handed on.
func (v *Value) Copy() *Value {
	c := *v
	c.size = 0
	return &c
}

// Boxed returns the value in an interface or, given no type, out of it.
func (v *Value) Boxed(typ string) *Value {
	if v.Kind == Choice {
		return v.Each(func(alt *Value) *Value { return alt.Boxed(typ) })
	}
	v = v.Copy()
	v.Type = typ
	return v
}

// NotZero returns an unknown as one that is known to be set.
func (v *Value) NotZero() *Value {
	v = v.Copy()
	v.NonZero = true
	return v
}

// An Answer is yes, no or maybe.
type Answer uint8

// The answers.
const (
	Maybe Answer = iota
	Yes
	No
)

// AnswerOf returns Yes or No.
func AnswerOf(b bool) Answer {
	if b {
		return Yes
	}
	return No
}

// Agreed returns the verdict that all of a value's alternatives share.
func (v *Value) Agreed(judge func(*Value) Answer) Answer {
	if v.Kind != Choice {
		return judge(v)
	}
	first := judge(v.Parts[0])
	for _, alt := range v.Parts[1:] {
		if judge(alt) != first {
			return Maybe
		}
	}
	return first
}

// IsSet tells whether a value is other than nil, zero, false or empty.
func (v *Value) IsSet() Answer {
	switch {
	case v.Type != "" || v.NonZero:
		return Yes
	case v.Kind == Constant:
		return AnswerOf(v.Num != 0 || v.Str != "")
	case v.Kind == Pointer || v.Kind == Function || v.Kind == Thing:
		return Yes
	case v.Kind == Choice:
		return v.Agreed((*Value).IsSet)
	}
	return Maybe
}

// IsZero reports whether the value is known to be nil, zero, false or empty.
func (v *Value) IsZero() bool { return v.IsSet() == No }

// Alts returns the values that v may be.
func (v *Value) Alts() []*Value {
	if v.Kind == Choice {
		return v.Parts
	}
	return []*Value{v}
}

// Each applies f to every alternative, and joins the results that are not nil.
func (v *Value) Each(f func(*Value) *Value) (all *Value) {
	if v.Kind != Choice {
		return f(v)
	}
	for _, alt := range v.Parts {
		all = Join(all, f(alt))
	}
	return all
}

// Text returns the value as a string, with holes for what is not known.
func (v *Value) Text() string {
	switch {
	case v.Kind == Constant && v.Num != 0:
		return strconv.FormatFloat(v.Num, 'f', -1, 64)
	case v.Kind == Constant, v.Kind == Unknown && v.Str != "":
		return v.Str
	}
	return Hole
}

// Most returns the largest number that the value can be.
func (v *Value) Most() float64 {
	if v.Kind == Constant || v.Capped {
		return v.Num
	}
	return math.Inf(1)
}

// AtMost returns an unknown number with a bound.
func (v *Value) AtMost(n float64) *Value {
	if math.IsInf(n, 0) || math.IsNaN(n) {
		return v
	}
	v = v.Copy()
	v.Capped, v.Num = true, n
	return v
}

// Own returns a field that a record or a thing holds itself, or nil.
func (v *Value) Own(name string) *Value {
	for _, f := range v.Fields {
		if f.Name == name {
			return f.Value
		}
	}
	return nil
}

// maxFields is the size past which a record, such as a large table, is no longer followed.
const maxFields = 256

// With returns the record v with one field set.
func (v *Value) With(name string, x *Value) *Value {
	r := &Value{Kind: Record, ID: Hash(HashText(v.ID, name), x.ID)}
	switch {
	case len(v.Fields) >= maxFields:
		r.Base = NewUnknown(r.ID, Hidden)
	case v.Kind == Record:
		r.Base, r.Fields = v.Base, append(make([]Field, 0, len(v.Fields)+1), v.Fields...)
	case v.Kind != Constant:
		r.Base = v
	}
	if i := slices.IndexFunc(r.Fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		r.Fields[i].Value = x
	} else {
		r.Fields = append(r.Fields, Field{name, x})
	}
	return r
}

// RecordOf returns some fields over a base, which may be nil.
func RecordOf(base *Value, fields ...Field) *Value {
	r := &Value{Kind: Record, Base: base, Fields: fields}
	if base != nil {
		r.ID = base.ID
	}
	for _, f := range fields {
		r.ID = Hash(HashText(r.ID, f.Name), f.Value.ID)
	}
	return r
}

func blur(v *Value, t Taint) *Value {
	if v.Kind == Blurred {
		return v.Tainted(t)
	}
	return &Value{Kind: Blurred, ID: v.ID, Taint: t, Base: v}
}

// Sharp resolves a blurred value into what it was, or something else.
func (v *Value) Sharp() *Value {
	if v.Kind != Blurred {
		return v
	}
	return Join(v.Base, NewUnknown(HashText(v.ID, "blurred"), v.Taint|Altered))
}

// maxWeight bounds the size of a value, as steps bound a run. Nothing else would
// stop a struct that holds two copies of itself from doubling at each instruction.
const maxWeight = 4000

// weight returns how many values a walk through this one meets, up to a little over maxWeight.
func (v *Value) weight() int {
	if v == nil || v.Base == nil && len(v.Parts)+len(v.Fields) == 0 {
		return 1
	}
	if v.size == 0 {
		n := v.Base.weight()
		for _, part := range v.Parts {
			n += part.weight()
		}
		for _, f := range v.Fields {
			n += f.Value.weight()
		}
		v.size = uint16(min(n, maxWeight) + 1)
	}
	return int(v.size)
}

// bounded returns a value, which may be nil, or an unknown in its place if it is too large.
func (v *Value) bounded() *Value {
	if v.weight() <= maxWeight {
		return v
	}
	return Derive("large", v).Tainted(Hidden)
}
