package library

import (
	"math"
	"time"
)

// A Value tells where the value of a knob comes from.
type Value interface{ value() }

// These are the kinds of value.
type (
	// Arg is an argument of the call. A receiver is number 0, and the last argument is number -1.
	Arg int
	// Each is the elements of an argument that is a slice.
	Each int
	// Const is a number, a duration in nanoseconds, or 1 for true.
	Const float64
	// Text is a string.
	Text string
	// Func is a function of the same row.
	Func string
	// Empty is a new map or struct with nothing in it.
	Empty struct{}
	// Field is a field of a struct, by a path such as "Retry.Max". Of a list of structs, it is that of the last one that sets it.
	Field struct {
		Of   Value
		Path string
	}
	// Or is the first of its values that is not zero. If all are zero, it is not set.
	Or []Value
	// Retries turns a number of retries, or a pointer to one, into a number of attempts.
	// A negative number means no retries. A number that is not set stays so.
	Retries struct{ Of Value }
	// Unknown is a value that the analysis does not follow.
	Unknown struct{}
)

func (Arg) value()     {}
func (Each) value()    {}
func (Const) value()   {}
func (Text) value()    {}
func (Func) value()    {}
func (Empty) value()   {}
func (Field) value()   {}
func (Or) value()      {}
func (Retries) value() {}
func (Unknown) value() {}

// NoLimit is the least count that stands for "never give up".
const NoLimit Const = math.MaxInt32

// These names shorten the rows.
const (
	off Const = 0
	on  Const = 1

	receiver = Arg(0)
	last     = Arg(-1)
	options  = Each(-1)

	millisecond = Const(time.Millisecond)
	second      = Const(time.Second)
)

// option returns the call that makes an option which sets some knobs.
func option(knobs Knobs) Make { return Make{"option", knobs} }
