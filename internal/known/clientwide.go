package known

import (
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/guess"
)

// clientWide runs a range over the headers that a client adds to all its requests, if they are out of sight:
//
//	for name, value := range c.defaultHeaders {
//		req.Header.Set(name, value)
//	}
//
// They are the same for every operation and so hold no idempotency key, which lets the range run over nothing.
// For any other range it returns nil.
func (w *World) clientWide(fr *engine.Frame, in *ir.Instr, st *state, over *value) *value {
	load := fr.Def(in.Args[0])
	field := fr.FieldRead(load)
	if load.Op != ir.Load || field == "" || engine.Closed(w.m.Content(st, over)) {
		return nil
	}
	owner := field[:strings.LastIndexByte(field, '.')]
	if !guess.ClientHeaders.Matches(ir.Last(field)) || strings.Contains(ir.Last(owner), "Req") || !w.holdsClient(owner) {
		return nil
	}
	w.stage().Rely(guess.ClientHeaders)
	return w.m.Iterator(st, fr.Site(in), engine.Zero)
}

// holdsClient reports whether a struct type has a field that is named as a client, and is a pointer.
func (w *World) holdsClient(typ string) bool {
	holds, asked := w.clients[typ]
	if asked {
		return holds
	}
	pkg, _ := ir.Split(typ)
	if dir := w.m.Program.Package(pkg); dir != nil {
		for field, place := range dir.Places {
			name, ofType := strings.CutPrefix(field, typ+".")
			holds = holds || ofType && place.Kind == ir.Pointer && strings.HasSuffix(strings.ToLower(name), "client")
		}
	}
	w.clients[typ] = holds
	return holds
}
