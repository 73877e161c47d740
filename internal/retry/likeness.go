package retry

import (
	"math"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/known"
)

// settingsDepth is how many pointers lead from a variable of a retry to its settings: to a client, and on to its policy.
const settingsDepth = 3

// likeness is the same for two uses of a cycle if they have the same
// operations and settings, whatever data they send. Their trials then go alike.
func (l *Loop) likeness() uint64 {
	id := engine.HashText(0, l.Site.Line())
	for _, st := range l.cycle.Start {
		for v := range st.Live() {
			id = engine.Hash(id, l.settings(st, v, settingsDepth, true))
		}
	}
	for _, op := range l.Ops {
		for _, site := range l.Site.Toward(op.Site) {
			id = engine.Hash(engine.HashText(id, site.Func.Name), uint64(site.Instr.Dst))
		}
		id = engine.Hash(id, likeness(op.Request))
	}
	return id
}

// settings hashes the numbers, flags and functions that a value leads to.
// A dependency's closure is an option, so the depth starts anew at the first on the way.
func (l *Loop) settings(st *engine.State, v *engine.Value, depth int, first bool) (id uint64) {
	switch {
	case v == nil || depth == 0:
		return 0
	case v.Kind == engine.Constant && v.Str == "":
		return v.ID
	case v.Kind == engine.Function:
		if code := l.lab.m.Named(v.Str); first && code != nil && !code.Own {
			depth, first = settingsDepth+1, false
		}
		id = v.ID
	case v.Kind == engine.Thing:
		id = engine.HashText(l.settings(st, v.Base, depth, first), v.Str)
	case v.Kind == engine.Pointer && v.Base == nil && v.Str == "":
		return l.settings(st, l.lab.m.Peek(st, v), depth-1, first)
	}
	for _, f := range v.Fields {
		if !known.IsData(f.Name) {
			id += engine.HashText(l.settings(st, f.Value, depth, first), f.Name)
		}
	}
	for _, part := range v.Parts {
		id += l.settings(st, part, depth-1, first)
	}
	return engine.Hash(id, uint64(v.Kind))
}

// likeness hashes what rules ask of a request.
func likeness(r *known.Request) uint64 {
	var id uint64
	for _, method := range r.Methods {
		id = engine.HashText(id, method)
	}
	if r.Key != nil {
		id = engine.HashText(id, r.Key.Name)
	}
	for _, d := range r.Deadlines {
		id = engine.Hash(id, math.Float64bits(d.After))
	}
	for _, is := range []bool{
		r.Local, r.Conditional, r.Unsure, r.Callers, r.Hidden, r.Body != nil, r.Key != nil && r.Key.Drawn != nil, r.Harmless, r.Probe,
	} {
		id = engine.Hash(id, engine.Boolean(is).ID)
	}
	return id
}
