package engine

import "slices"

// A Taint tells where a value came from. What is computed from a value inherits its taints.
type Taint uint32

// The taints.
const (
	Given     Taint = 1 << iota // the caller of the run's first function
	Hidden                      // code out of sight
	Volatile                    // it may differ each time that it is read
	Random                      // a random source
	Clock                       // a reading of the time
	Remaining                   // the time that is left until a deadline
	Reply                       // a result that the observer injected
	Uncapped                    // a number that a reply may make as large as it likes. Only min ends that.
	Limit                       // a comparison of numbers
	Picked                      // an element of a list, by an index that is no constant
	Wrapped                     // an integer that has overflowed, in a run whose observer applies [Wrap]
	Altered                     // what code out of sight may have put in place of a known value; not inherited
	Rare                        // a test of a reply for one code out of many; not inherited
	leftUnset                   // see [unset]

	// Spare is the first of the taints that a world may give meanings of its own.
	Spare
)

// A Mark is a moment of a run.
type Mark struct {
	Epoch int
	Site  *Site
}

// A Move is a step from one thing on to another. Two turns of a loop work on different things only
// if a move lies between them: that their values cannot be proved equal shows nothing.
type Move struct {
	Mark
	How How
	// Carried says that the step is not one of a loop's within the present turn: it was
	// kept from one turn to the next, or it is taken from something that goes on by itself.
	Carried bool
}

// How tells what sort of step a move is.
type How uint8

// The sorts of move.
const (
	Counted How = iota // a counter has changed
	Edited             // a name is made of the last one
	Element            // another element of a collection is taken
	Taken              // the next is taken from a channel, a reader or an iterator
	Told               // a reply says what comes next
)

// Move returns one that happens now.
func (m *Machine) Move(site *Site, how How) *Move {
	return &Move{Mark{m.Epoch, site}, how, how >= Taken}
}

// picking returns the move of taking an element by an index, or nil if the index has never changed.
func (m *Machine) picking(site *Site, index *Value) *Move {
	switch {
	case index.Has(Random):
		return &Move{Mark{m.Epoch, site}, Element, true}
	case index.Moved == nil:
		return nil
	}
	return &Move{Mark{index.Moved.Epoch, site}, Element, index.Moved.Carried}
}

// later reports whether a move, which may be nil, takes the place of another. Of two at one time, a counter says least.
func (a *Move) later(b *Move) bool {
	switch {
	case a == nil || b == nil:
		return a != nil
	case a.Carried != b.Carried:
		return a.Carried
	}
	return a.Epoch > b.Epoch || a.Epoch == b.Epoch && a.How > b.How
}

// Carry marks the moves in whatever a turn has changed, on the paths that go on to the next.
func (m *Machine) Carry(before *State, states []*State) {
	for _, s := range states {
		for i, r := range s.regs {
			s.regs[i].value = m.carry(before.regs.get(r.id), r.value)
		}
		s.heap = zip(s.heap, before.heap, 0, func(_ uint64, now, old *Value) *Value { return m.carry(old, now) })
	}
}

func (m *Machine) carry(before, now *Value) *Value {
	switch {
	case now == nil || before != nil && before.ID == now.ID:
	case now.Kind == Record:
		for i, f := range now.Fields {
			var old *Value
			if before != nil {
				old = before.Own(f.Name)
			}
			if v := m.carry(old, f.Value); v != f.Value {
				now = now.Copy()
				now.Fields = slices.Clone(now.Fields)
				now.Fields[i].Value = v
			}
		}
	case now.Moved != nil && (!now.Moved.Carried || before != nil):
		return now.From(&Move{Mark{m.Epoch, now.Moved.Site}, now.Moved.How, true})
	}
	return now
}

// From returns the value as one that a move has led to. The move may be nil.
func (v *Value) From(move *Move) *Value {
	if !move.later(v.Moved) {
		return v
	}
	v = v.Copy()
	v.Moved = move
	return v
}

// After gives a constant the taints and the moves of the values that it was computed from.
func (v *Value) After(from ...*Value) *Value {
	for _, f := range from {
		v = v.Tainted(f.Taint).From(f.Moved)
	}
	return v
}

// Has reports whether the value has any of some taints.
func (v *Value) Has(t Taint) bool { return v.Taint&t != 0 }

// Tainted returns the value with more taints.
func (v *Value) Tainted(t Taint) *Value {
	if v.Taint&t == t {
		return v
	}
	v = v.Copy()
	v.Taint |= t
	return v
}

// Without returns the value with fewer taints.
func (v *Value) Without(t Taint) *Value {
	if !v.Has(t) {
		return v
	}
	v = v.Copy()
	v.Taint &^= t
	return v
}

// Derive returns an unknown that is computed from the given values. It is the same for the same ones.
func Derive(how string, from ...*Value) *Value {
	d := &Value{ID: HashText(3, how)}
	for _, v := range from {
		d.ID = Hash(d.ID, v.ID)
		d.Inherit(v)
	}
	return d
}

// Inherit adds the provenance of another value to one that is still being made.
func (v *Value) Inherit(from *Value) {
	v.Taint |= from.Taint &^ (Altered | Rare)
	if from.Drawn != nil && (v.Drawn == nil || from.Drawn.Epoch > v.Drawn.Epoch) {
		v.Drawn = from.Drawn
	}
	if from.Moved.later(v.Moved) {
		v.Moved = from.Moved
	}
	if v.Key == nil {
		v.Key = from.Key
	}
}

// Part returns an unknown piece of v: a field, an element or what it points to.
func (v *Value) Part(name string) *Value {
	return &Value{ID: HashText(v.ID, name), Taint: v.Taint, Drawn: v.Drawn, Moved: v.Moved}
}

// A Key is an idempotency key within some data. It is carried beside the data, and is no part
// of its identity, so that two requests which differ in their keys alone are the same request.
type Key struct {
	Name  string
	Value *Value
	Set   *Site // where it was put in place
}

// placed returns the value as one that is made a key at a site, unless it has been one before.
func (v *Value) placed(site *Site) *Value {
	if v.Placed != nil {
		return v
	}
	v = v.Copy()
	v.Placed = site
	return v
}
