package known

import (
	"cmp"
	"go/token"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// valueOf returns what a row gives a knob.
func (c libraryCall) valueOf(k lib.Knob, v lib.Value) *value {
	return cmp.Or(c.given(k, v), engine.Zero)
}

// given is valueOf, but returns nil for what is not set.
func (c libraryCall) given(k lib.Knob, v lib.Value) *value {
	switch v := v.(type) {
	case nil:
		return nil
	case lib.Arg:
		return c.arg(int(v))
	case lib.Each:
		return c.arg(int(v))
	case lib.Copy:
		return c.Alloc(c.State, c.Site, string(k), c.arg(int(v)))
	case lib.Held:
		return heldClient(c.arg(int(v)))
	case lib.Const:
		return engine.Number(float64(v))
	case lib.Text:
		return engine.Text(string(v))
	case lib.Func:
		return engine.FunctionNamed(c.qualify(string(v)))
	case lib.Empty:
		return c.Alloc(c.State, c.Site, string(k), engine.Zero)
	case lib.Field:
		return c.fieldAt(k, c.given(k, v.Of), v.Path)
	case lib.Or:
		return c.firstSet(k, v)
	case lib.Except:
		if given := c.given(k, v.Of); given != nil && given.Text() != string(v.Text) {
			return given
		}
		return nil
	case lib.Entry:
		return engine.RecordOf(nil, engine.Field{Name: entryName, Value: c.valueOf(k, v.Name)}, engine.Field{Name: entryValue, Value: c.valueOf(k, v.Value)})
	case lib.Retries:
		return c.attemptsFor(c.given(k, v.Of))
	case lib.Applied:
		return c.applied(k, v)
	}
	return engine.NewUnknown(engine.HashText(c.Site.ID(), string(k)), engine.Hidden)
}

func (c call) arg(i int) *value {
	if i < 0 {
		i += len(c.Args)
	}
	if 0 <= i && i < len(c.Args) {
		return c.Args[i]
	}
	return c.Fresh(c.Site, engine.Hidden) // another version of the function
}

// fieldAt follows a path of fields, and returns nil if one is not set. It gives the address of a struct.
func (c call) fieldAt(k lib.Knob, v *value, path string) *value {
	for name := range strings.SplitSeq(path, ".") {
		if v != nil {
			v = c.member(v, name)
		}
	}
	if v != nil && v.Kind == engine.Record {
		return c.Alloc(c.State, c.Site, path+" for "+string(k), v)
	}
	return v
}

// member returns a field or an entry by its bare name, or nil if it is not set. Of a list, it takes the last element that has it.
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
			if ir.Last(strings.TrimPrefix(f.Name, engine.TextKey)) == name {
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

// attemptsFor returns the attempts that a number of retries makes. Both may be nil.
func (c call) attemptsFor(retries *value) *value {
	if retries == nil || c.knobsOf(retries) != nil {
		return retries
	}
	if retries.Kind == engine.Pointer {
		retries = c.Peek(c.State, retries)
	}
	return engine.Arithmetic(token.ADD, ir.Int, engine.Extreme(false, retries, engine.Zero), engine.True)
}

func (c libraryCall) applied(k lib.Knob, v lib.Applied) *value {
	copied := c.valueOf(k, v.To)
	if copied.Kind != engine.Pointer {
		copied = c.Alloc(c.State, c.Site, "applied "+string(k), copied)
	}
	for _, fn := range c.items(c.valueOf(k, v.Funcs)) {
		out := c.as("apply", new(ir.Signature)).on(c.State.Clone()).Apply(fn, []*value{copied})
		if fn.Kind != engine.Function || len(out) == 0 {
			return c.Fresh(c.Site, engine.Hidden)
		}
		after := c.MergeAll(out)
		c.State.Recall(after)
		c.Store(c.State, copied, c.Peek(after, copied))
	}
	return copied
}
