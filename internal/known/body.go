package known

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

// A Fate is what has become of the body of a response.
type Fate uint8

// The fates.
const (
	NoBody   Fate = iota
	Open          // it holds a connection
	Deferred      // a defer statement is to close it
	Closed
	Released  // it was read to its end, stored or handed on
	Cancelled // with its request
)

// Holds reports whether a value is a response to the watched operation, or a reader of its body, as sent no later than an epoch.
func (w *World) Holds(st *state, v *value, epoch int) bool {
	return slices.ContainsFunc(v.Alts(), func(v *value) bool {
		if v.Kind == engine.Pointer {
			if v = w.m.Peek(st, v).Own(responseType + ".Body"); v == nil {
				return false
			}
		}
		return v.Has(stream) && (v.Moved == nil || v.Moved.Epoch <= epoch)
	})
}

// IsNoBody reports whether a value is [net/http.NoBody], as an interface holds it.
func IsNoBody(v *value) bool { return v.Type == "net/http.noBody" }

// Reaches is Holds, but also looks into the variables that a closure has captured.
func (w *World) Reaches(st *state, v *value, epoch int) bool {
	captured := func(p *value) bool { return w.Holds(st, p, epoch) || w.Holds(st, w.m.Peek(st, p), epoch) }
	return w.Holds(st, v, epoch) || v.Kind == engine.Function && slices.ContainsFunc(v.Parts, captured)
}

// FateAfter returns that of the body of an open response, sent in an epoch, after a call that the world runs.
func (w *World) FateAfter(c *engine.Call, resp *value, epoch int) Fate {
	if c.Name == cancelFunc && w.under(c.State, resp, c.Args[0]) || c.Name != cancelFunc && callsCancel(c.Site.Instr) {
		return Cancelled
	}
	i := slices.IndexFunc(c.Args, func(arg *value) bool { return w.Reaches(c.State, arg, epoch) })
	_, modelled := w.m.Model(c.Name)
	switch name := ir.Last(c.Name); {
	case i < 0:
		return Open
	case name == "Close":
		return Closed
	case !w.standard(c.Name), c.Args[i].Kind == engine.Function, strings.HasPrefix(c.Name, "sync"):
		return Released
	case modelled, c.Args[i].Has(partOfStream):
		return Open
	case readsToEnd(name), w.stage().Session && (name == "Decode" || strings.HasPrefix(name, "Read")):
		return Released
	}
	return Open
}

func callsCancel(in *ir.Instr) bool {
	return in.Op == ir.CallValue && strings.HasPrefix(in.Call.Args[0].Name, "context.Cancel")
}

// readsToEnd reports whether a function of the standard library uses up a reader, or is mostly called until it has.
func readsToEnd(name string) bool {
	return slices.Contains([]string{"ReadAll", "Copy", "CopyBuffer", "ReadFrom", "WriteTo", "DumpResponse", "Write", "Scan"}, name)
}
