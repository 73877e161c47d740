package handler

import (
	"cmp"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/serve"
)

// instead notes an instruction that takes the key to a map, or uses a channel as a
// lock. It returns the instruction's result, or nil if the machine is to run it.
func (d *delivery) instead(fr *engine.Frame, in *ir.Instr, st *state) *value {
	arg := func(i int) *value { return fr.Operand(st, in.Args[i]) }
	switch {
	case in.Op == ir.Send && storyOf(st).failed() && d.keyIn(st, arg(1)) != 0: // failed <- key
		storyOf(st).add(Event{Verb: Unseen, Site: fr.Site(in), Name: "the reader of a channel"})
	case in.Op == ir.Send: // slots <- struct{}{}
		storyOf(st).lock(arg(0).ID, fr.Site(in))
	case in.Op == ir.Receive:
		storyOf(st).unlock(arg(0).ID)
	case in.Op == ir.Lookup:
		if k := d.incomingAs(arg(1)); k != nil { // msg.Headers["Idempotency-Key"]
			return engine.CommaOK(in, k, engine.True)
		}
		if e, ok := d.inMap(fr, in, st, Read); ok {
			found := d.access(st, e)
			return engine.CommaOK(in, cmp.Or(found, engine.Zero), engine.Boolean(found != nil))
		}
	case in.Op == ir.MapUpdate:
		if e, ok := d.inMap(fr, in, st, Write); ok {
			contents := d.contents(st, arg(2))
			e.value, e.TTL, e.words = arg(2), lifetime(contents), wordsIn(contents)
			d.access(st, e)
			return engine.Zero
		}
	case in.Op == ir.Builtin && in.Name == "delete":
		if e, ok := d.inMap(fr, in, st, Delete); ok {
			d.access(st, e)
			return engine.Zero
		}
	}
	return nil
}

// inMap returns the event of an instruction on a map, if it has the key and the map outlives the delivery.
func (d *delivery) inMap(fr *engine.Frame, in *ir.Instr, st *state, verb Verb) (Event, bool) {
	m, name := fr.Operand(st, in.Args[0]), fr.Operand(st, in.Args[1])
	sort, home := d.keyIn(st, name), d.homes[m.ID]
	if sort == 0 {
		return Event{}, false
	}
	if home == 0 && d.isTransient(m) {
		d.passed = append(d.passed, fr.Site(in))
		return Event{}, false
	}
	e := Event{Verb: verb, Site: fr.Site(in), Name: "the map", Entry: Entry{cmp.Or(home, m.ID), textOf(name)}, made: m.Site}
	e.named = d.isNamed(sort, spelling(fr, in.Args[0]), e.Entry.name)
	return e, true
}

func (d *delivery) isTransient(p *value) bool {
	return p.Kind == engine.Pointer && d.transient[p.Object]
}

// Step implements [engine.Observer].
func (d *delivery) Step(fr *engine.Frame, in *ir.Instr, st *state, result *value) *value {
	switch in.Op {
	case ir.Alloc, ir.MakeMap:
		d.transient[result.Object] = true
	case ir.Field:
		return d.read(local(in.Name), in.Type.Kind, result)
	case ir.Load:
		return d.load(fr, in, st, result)
	case ir.Lookup:
		d.nest(fr.Operand(st, in.Args[0]), result)
	case ir.MapUpdate:
		d.nest(fr.Operand(st, in.Args[0]), fr.Operand(st, in.Args[2]))
	case ir.Store:
		d.store(fr, in, st)
	}
	return result
}

// nest notes that a value is in a map. All the inner maps of "seen[tenant][key]" count as one store.
func (d *delivery) nest(outer, inner *value) {
	if inner.Kind == engine.Tuple {
		inner = inner.Parts[0]
	}
	if home := d.homes[outer.ID]; home != 0 && inner.Kind != engine.Constant {
		d.homes[inner.ID] = engine.HashText(home, "inner")
	}
}

// load notes where a map is loaded from, since that address is what identifies a store.
// It returns the loaded value, or the key or the status if the field is named for that.
func (d *delivery) load(fr *engine.Frame, in *ir.Instr, st *state, v *value) *value {
	addr := fr.Def(in.Args[0])
	if from := fr.Operand(st, in.Args[0]); in.Type.Kind == ir.Map && !d.isTransient(from) {
		d.homes[v.ID] = from.ID
		if addr.Op == ir.FieldAddr && fr.Operand(st, addr.Args[0]).Has(engine.Picked) {
			d.homes[v.ID] = engine.HashText(0, addr.Name) // the shards of a store count as one
		}
	}
	switch {
	case addr.Op != ir.FieldAddr:
		return v
	case serve.HoldsStatus(addr.Name):
		return cmp.Or(storyOf(st).nextStatus(), v)
	}
	return d.read(local(addr.Name), in.Type.Kind, v)
}

// store notes a write through a pointer that an entry holds. "seen[key] = e; e.done = true" writes the entry twice.
func (d *delivery) store(fr *engine.Frame, in *ir.Instr, st *state) {
	s, to := storyOf(st), fr.Operand(st, in.Args[0])
	if addr := fr.Def(in.Args[0]); addr.Op == ir.FieldAddr && serve.HoldsWriter(addr.Name) {
		s.writer = fr.Operand(st, in.Args[1])
	}
	for _, e := range s.events {
		holdsPointer := e.value != nil && e.value.Kind == engine.Pointer
		if holdsPointer && to.Kind == engine.Pointer && e.value.Object == to.Object {
			s.add(Event{Verb: Write, Site: fr.Site(in), Name: e.Name, Entry: e.Entry, value: e.value})
			return
		}
	}
}
