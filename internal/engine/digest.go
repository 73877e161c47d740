package engine

// digestDepth is how many pointers a digest follows: enough for a reader of a list of structs.
const digestDepth = 4

// Digest boils values down to one unknown, as encoding them would: it depends
// on all that they hold, and carries their idempotency key beside that.
func (m *Machine) Digest(st *State, how string, values ...*Value) *Value {
	return (&digester{m: m, st: st, sum: Derive(how)}).all(values)
}

// DigestReceiver is Digest for an object of a caller's. It takes in what the path has written there.
func (m *Machine) DigestReceiver(st *State, v *Value) *Value {
	return (&digester{m: m, st: st, sum: Derive("receiver"), written: true}).all([]*Value{v})
}

func (d *digester) all(values []*Value) *Value {
	defer func(was bool) { d.m.run.digesting = was }(d.m.run.digesting)
	d.m.run.digesting = true
	for _, v := range values {
		d.sum.ID = Hash(d.sum.ID, d.visit(v, digestDepth))
	}
	return d.sum
}

type digester struct {
	m       *Machine
	st      *State
	sum     *Value
	visits  int
	written bool
}

// visit adds the provenance of a value to the sum, and returns a hash of its content.
func (d *digester) visit(v *Value, depth int) (id uint64) {
	if d.visits++; d.visits > maxWeight {
		return v.ID
	}
	d.m.run.steps++
	switch v.Kind {
	case Pointer:
		if kept := d.m.rest[v.Object] != nil && depth < digestDepth; kept {
			id = v.ID // a long-lived helper, such as a progress bar, is no part of the data
		} else if depth > 0 && v.Base == nil && v.Str == "" {
			id = d.visit(d.m.Peek(d.st, v), depth-1)
		} else if v.Object&madeHere == 0 {
			id = v.ID
		}
	case Record:
		id = d.record(v, depth)
	case Blurred:
		id = d.visit(v.Base, depth)
	case Choice, Tuple:
		for _, part := range v.Parts {
			if partID := d.visit(part, depth); !part.Has(Altered) {
				id += Hash(partID, 8)
			}
		}
	case Constant:
		id = v.ID
		if name, at := d.m.world.KeyInText(v.Str); name != "" && d.sum.Key == nil {
			d.sum.Key = &Key{Name: name, Value: Text(v.Str[at:])}
		}
	case Thing:
		if v.Drawn == nil { // one with a birth, such as a context, is no data
			id = v.ID
		}
	default:
		id = v.ID
		// Of an object that was there before, what the path has written to it counts too.
		if written := d.st.heap.get(v.ID &^ madeHere); written != nil && written.Kind == Record && depth == digestDepth && d.written {
			id += d.record(RecordOf(nil, written.Fields...), depth-1)
		}
	}
	d.sum.Inherit(v)
	return id
}

// record hashes the fields in any order, and sets aside one that is a key.
func (d *digester) record(v *Value, depth int) (id uint64) {
	seen := map[string]bool{}
	for ; v != nil; v = v.Base {
		if v.Kind != Record && v.Kind != Blurred {
			if v.Kind != Constant {
				id += d.visit(v, depth)
			}
			break
		}
		d.sum.Taint |= v.Taint
		for _, f := range v.Fields {
			if seen[f.Name] || f.Value.IsZero() {
				continue
			}
			seen[f.Name] = true
			if name := d.m.world.KeyName(f.Name); name != "" {
				d.sum.Key = &Key{Name: name, Value: d.m.KeyValue(d.st, f.Value), Set: f.Value.Placed}
			} else {
				id += HashText(d.visit(f.Value, depth), f.Name)
			}
		}
	}
	return id
}

// KeyValue is the digest of a key, or the key itself if it is plain text.
func (m *Machine) KeyValue(st *State, v *Value) *Value {
	if elems, ok := m.Elements(st, v); ok && len(elems) == 1 {
		v = elems[0]
	} else if v.Kind == Pointer && m.Peek(st, v).Str != "" {
		v = m.Peek(st, v)
	}
	if v.Kind == Constant {
		return v
	}
	return m.Digest(st, "key", v)
}
