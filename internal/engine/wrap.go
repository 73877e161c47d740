package engine

import (
	"go/token"
	"math"

	"github.com/retrylint/retrylint/internal/ir"
)

// The machine's numbers are floats, which never overflow. These functions are for an observer that wants them to.

// beyond is the first number that 64 bits cannot hold. As a float, the largest that they can is the same.
const beyond = float64(1 << 63)

// Wrap is [Arithmetic] on integers that have 64 bits, or 32 if their type says so.
func Wrap(op token.Token, t ir.Type, a, b *Value) *Value {
	v := Arithmetic(op, t.Kind, a, b)
	if t.Kind == ir.Float || v.Kind != Constant || math.Abs(v.Num) < beyond && t.Name == "" {
		return v
	}
	x, y := whole(a.Num), whole(b.Num)
	switch op {
	case token.ADD:
		x += y
	case token.MUL:
		x *= y
	case token.SHL:
		x <<= uint64(y)
	default:
		return v
	}
	switch t.Name {
	case "int32":
		x = int64(int32(x))
	case "uint32":
		x = int64(uint32(x))
	}
	if float64(x) == v.Num {
		return v
	}
	return Number(float64(x)).After(a, b).Tainted(Wrapped)
}

// WrapFloat returns what becomes of a float that is converted to an integer. If it is
// too large, Go leaves that to the processor, and amd64 gives the most negative number.
func WrapFloat(v *Value) *Value {
	if v.Kind != Constant || v.Num <= beyond {
		return v
	}
	return Number(-beyond).After(v).Tainted(Wrapped)
}

func whole(n float64) int64 {
	if n >= beyond {
		return math.MaxInt64
	}
	return int64(max(n, -beyond))
}
