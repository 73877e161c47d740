package known

import (
	"cmp"
	"go/token"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// valueOf returns the value that a row gives a knob in this call.
func (c libraryCall) valueOf(k lib.Knob, v lib.Value) *value {
	return cmp.Or(c.given(k, v), engine.Zero)
}

// given is like valueOf, but returns nil for a value that is not set. That tells MaxRetries: 0 from no MaxRetries.
func (c libraryCall) given(k lib.Knob, v lib.Value) *value {
	switch v := v.(type) {
	case nil:
		return nil
	case lib.Arg:
		if k == lib.Parent && c.argType(int(v)).Kind == ir.Struct {
			// A policy that is passed by value, such as a wait.Backoff, needs an address to be an object.
			return c.Alloc(c.State, c.Site, string(k), c.arg(int(v)))
		}
		return c.arg(int(v))
	case lib.Each:
		return c.arg(int(v))
	case lib.Const:
		return engine.Number(float64(v))
	case lib.Text:
		return engine.Text(string(v))
	case lib.Func:
		return engine.FunctionNamed(c.qualify(string(v)))
	case lib.Empty:
		return c.Alloc(c.State, c.Site, string(k), engine.Zero)
	case lib.Field:
		return c.fieldAt(c.given(k, v.Of), v.Path)
	case lib.Or:
		values := make([]*value, len(v))
		for i, alt := range v {
			values[i] = c.given(k, alt)
		}
		return firstSet(values...)
	case lib.Retries:
		return c.attemptsFor(c.given(k, v.Of))
	}
	return engine.NewUnknown(engine.HashText(c.Site.ID(), string(k)), engine.Hidden)
}

// arg returns an argument of the call. A negative index counts from the end.
// An argument that this version of the function does not have is unknown.
func (c call) arg(i int) *value {
	if i < 0 {
		i += len(c.Args)
	}
	if i < 0 || i >= len(c.Args) {
		return c.Fresh(c.Site, engine.Hidden)
	}
	return c.Args[i]
}

// argType returns the type of the argument that arg returns.
func (c call) argType(i int) ir.Type {
	if i < 0 {
		i += len(c.Args)
	}
	return c.TypeOf(i)
}

// firstSet returns the first of some values that is neither nil nor zero, or nil if there is none.
// A client among them only passes on what it inherits itself, so any other value comes before it.
func firstSet(values ...*value) (client *value) {
	for _, v := range values {
		switch {
		case v == nil || v.IsZero():
		case isClient(v):
			client = cmp.Or(client, v)
		default:
			return v
		}
	}
	return client
}

// fieldAt follows a path of fields from a value, which may be nil. It returns nil if a field is not set.
// If the last field is a struct, it returns the address of a copy.
func (c call) fieldAt(v *value, fields string) *value {
	for name := range strings.SplitSeq(fields, ".") {
		if v == nil {
			return nil
		}
		v = c.member(v, name)
	}
	if v != nil && v.Kind == engine.Record {
		return c.Alloc(c.State, c.Site, fields, v)
	}
	return v
}

// field is like fieldAt, but returns zero for a field that is not set.
func (c call) field(v *value, fields string) *value { return cmp.Or(c.fieldAt(v, fields), engine.Zero) }

// member returns a field or an entry by its bare name, or nil if it is not set.
// It looks through a pointer, and in a list it takes the last element that has the field.
func (c call) member(v *value, name string) *value {
	switch v.Kind {
	case engine.Constant:
		return nil
	case engine.Pointer:
		elems, _ := c.Elements(c.State, v)
		if len(elems) == 0 {
			return c.member(c.Peek(c.State, v), name)
		}
		var found *value
		for _, elem := range elems {
			found = cmp.Or(c.member(elem, name), found)
		}
		return found
	case engine.Record:
		for _, f := range v.Fields {
			if bareName(f) == name {
				return f.Value
			}
		}
		return c.member(engine.BaseOf(v), name)
	case engine.Choice:
		return v.Each(func(alt *value) *value { return cmp.Or(c.member(alt, name), engine.Zero) })
	case engine.Thing:
		return c.Field(v, name)
	}
	return v.Part(name).Tainted(v.Taint | engine.Hidden)
}

// bareName returns the name of a field without that of its type, or the key of an entry.
func bareName(f engine.Field) string { return ir.Last(strings.TrimPrefix(f.Name, engine.TextKey)) }

// pointee returns what a value points to, or the value itself if it is no pointer.
func (c call) pointee(v *value) *value {
	if v.Kind == engine.Pointer {
		return c.Peek(c.State, v)
	}
	return v
}

// attemptsFor returns the number of attempts that a number of retries makes. If that is nil or a client, it is returned as it is.
func (c call) attemptsFor(retries *value) *value {
	if retries == nil || c.knobsOf(retries) != nil {
		return retries
	}
	atLeastZero := engine.Extreme(false, c.pointee(retries), engine.Zero)
	return plusOne(atLeastZero)
}

func plusOne(n *value) *value { return engine.Arithmetic(token.ADD, ir.Int, n, engine.Number(1)) }
