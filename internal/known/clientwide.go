package known

import (
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

// clientWide runs a range over the headers that a client adds to all its requests, if they are out of sight, as
// one over none. They are the same for every operation, and so hold no idempotency key. For any other range it returns nil.
func (w *World) clientWide(fr *engine.Frame, in *ir.Instr, st *state, over *value) *value {
	load := fr.Def(in.Args[0])
	field := fr.FieldRead(load)
	if !strings.Contains(strings.ToLower(ir.Last(field)), "header") || load.Op != ir.Load || engine.Closed(w.m.Content(st, over)) {
		return nil
	}
	if owner := field[:strings.LastIndexByte(field, '.')]; strings.Contains(ir.Last(owner), "Req") || !w.isClient(owner) {
		return nil
	}
	return w.m.Iterator(st, fr.Site(in), engine.Zero)
}

// isClient reports whether a struct type has a field that holds a client.
func (w *World) isClient(typ string) bool {
	is, ok := w.clients[typ]
	if !ok {
		path, _ := ir.Split(typ)
		if dir := w.m.Program.Package(path); dir != nil {
			for field, place := range dir.Places {
				is = is || place.Kind == ir.Pointer && strings.HasPrefix(field, typ+".") && strings.HasSuffix(strings.ToLower(field), "client")
			}
		}
		w.clients[typ] = is
	}
	return is
}
