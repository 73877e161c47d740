package sim

import (
	"maps"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
	lib "github.com/retrylint/retrylint/internal/known/library"
)

// An object of a library is on the heap, with a field for each knob. This field holds the row's name for its type.
const objectType = "type"

func (c libraryCall) newObject(typ string, knobs lib.Knobs) *value {
	obj := c.alloc(c.st, c.site, "object", recordOf(nil, field{objectType, text(typ)}))
	c.change(obj, lib.Set(knobs))
	if options := c.own(obj, lib.Options); !options.isZero() {
		c.overrule(obj, options, knobs[lib.Options])
	}
	return obj
}

// overrule gives an object the knobs of its options. One that is out of sight may have set any limit or key.
func (c libraryCall) overrule(obj, options *value, from lib.Value) {
	list := []*value{options}
	if _, spread := from.(lib.Each); spread {
		list = c.items(options)
	}
	for _, option := range list {
		if _, seen := c.typeOf(option); !seen {
			c.change(obj, lib.Set{lib.Limit: lib.Unknown{}, lib.AttemptLimit: lib.Unknown{}, lib.Pacer: lib.Unknown{}, lib.AutoKey: lib.Unknown{}})
			continue
		}
		for _, f := range c.peek(c.st, option).fields {
			if f.name != objectType && !f.value.isZero() {
				c.set(c.st, obj, f.name, f.value)
			}
		}
	}
}

// clone copies an object. The copy counts as made where the original was.
func (c libraryCall) clone(obj *value) *value {
	copied := c.alloc(c.st, c.site, "object", c.peek(c.st, c.adopt(obj)))
	copied.site = obj.site
	return copied
}

// typeOf returns the type of an object, and whether all that was done to it since its making is in sight.
func (c libraryCall) typeOf(obj *value) (typ string, seen bool) {
	if t := c.get(c.st, obj, objectType); t.kind == constant && t.str != "" {
		return t.str, true
	}
	return c.row.Policy, false
}

// handOver returns an object as the call's result, which may be an interface.
func (c libraryCall) handOver(obj *value) *value {
	if typ, seen := c.typeOf(obj); seen && len(c.sig.Results) > 0 && c.sig.Results[0].Kind == ir.Interface {
		return obj.boxed("*" + c.qualify(typ))
	}
	return obj
}

// slot returns the address of a knob.
func (c libraryCall) slot(obj *value, k lib.Knob) *value {
	c.adopt(obj)
	switch name := c.row.Fields[k]; {
	case k == lib.Timeout:
		return within(c.own(obj, lib.Client), clientType+".Timeout")
	case k == lib.Transport:
		return within(c.own(obj, lib.Client), clientType+".Transport")
	case name != "":
		typ, _ := c.typeOf(obj)
		return within(obj, c.qualify(typ)+"."+name)
	}
	return within(obj, string(k))
}

// own returns a knob that is set on the object itself. Of one that is
// not in sight, only the fields, the client and the context count.
func (c libraryCall) own(obj *value, k lib.Knob) *value {
	if _, seen := c.typeOf(obj); !seen && c.row.Fields[k] == "" && k != lib.Client && k != lib.Context {
		return zero
	}
	return c.adopt(c.peek(c.st, c.slot(obj, k)).sharp())
}

// lineage returns an object and then its parents.
func (c libraryCall) lineage(obj *value) (all []*value) {
	for ; !obj.isZero(); obj = c.own(obj, lib.Parent) {
		all = append(all, obj)
	}
	return all
}

// knob returns a knob of an object, or else of the nearest parent that has it.
func (c libraryCall) knob(obj *value, k lib.Knob) *value {
	for _, obj := range c.lineage(obj) {
		if v := c.own(obj, k); !v.isZero() {
			return v
		}
	}
	return zero
}

// knobOrContext is knob, but gives a context that never ends in place of a missing one.
func (c libraryCall) knobOrContext(obj *value, k lib.Knob) *value {
	v := c.knob(obj, k)
	if k == lib.Context && v.isZero() {
		return c.background()
	}
	return v
}

// list returns the items in a knob, those of the parents included.
func (c libraryCall) list(obj *value, k lib.Knob) (all []*value) {
	for _, obj := range c.lineage(obj) {
		all = append(all, c.items(c.own(obj, k))...)
	}
	return all
}

// items returns the elements of a slice. Anything else is a list of itself.
func (c libraryCall) items(v *value) []*value {
	if elems, ok := c.elements(c.st, v); ok && (len(elems) > 0 || v.typ == "") {
		return elems
	}
	return []*value{v}
}

// entries returns a new map with the entries in a knob, over those of the parents.
func (c libraryCall) entries(obj *value, k lib.Knob) *value {
	all := c.alloc(c.st, c.site, string(k), zero)
	for _, obj := range slices.Backward(c.lineage(obj)) {
		c.copyEntries(all, c.own(obj, k))
	}
	return all
}

// copyEntries is maps.Copy.
func (c *call) copyEntries(to, from *value) {
	content := c.content(c.st, from)
	for _, f := range content.fields {
		c.setEntry(c.st, c.site, to, entryKey(f.name), f.value)
	}
	if !closed(content) {
		rest := c.digest(c.st, "entries", content)
		c.setEntry(c.st, c.site, to, rest, rest)
	}
}

// change does to an object what a call of a setter says, and returns the object.
func (c libraryCall) change(obj *value, does lib.Call) *value {
	switch does := does.(type) {
	case lib.Set:
		for _, k := range slices.Sorted(maps.Keys(does)) {
			c.store(c.st, c.slot(obj, k), c.valueOf(k, does[k]))
		}
	case lib.Add:
		for k, v := range does {
			added := []*value{c.valueOf(k, v)}
			if _, spread := v.(lib.Each); spread {
				added = c.items(added[0])
			}
			c.store(c.st, c.slot(obj, k), c.newList(c.st, c.site, slices.Concat(c.items(c.own(obj, k)), added)))
		}
	case lib.Put:
		c.setEntry(c.st, c.site, c.own(obj, does.In), c.valueOf(does.In, does.Name), c.valueOf(does.In, does.Value))
	case lib.PutAll:
		c.copyEntries(c.own(obj, lib.Knob(does)), c.args[1])
	}
	return obj
}

func (c libraryCall) valueOf(k lib.Knob, v lib.Value) *value {
	arg := func(i int) *value {
		if i < len(c.args) {
			return c.args[i]
		}
		return c.fresh(c.site, hidden) // another version of the function
	}
	switch v := v.(type) {
	case lib.Arg:
		return arg(int(v))
	case lib.Each:
		return arg(int(v))
	case lib.Copy:
		return c.alloc(c.st, c.site, string(k), arg(int(v)))
	case lib.Const:
		return number(float64(v))
	case lib.Text:
		return text(string(v))
	case lib.Func:
		return functionNamed(c.qualify(string(v)))
	case lib.Empty:
		return c.alloc(c.st, c.site, string(k), zero)
	}
	return newUnknown(hashText(c.site.id, string(k)), hidden)
}

// adopt lets an object that a field or a package variable holds take on the
// settings that other functions give it, as init often does. It returns its argument.
func (m *Machine) adopt(p *value) *value {
	for _, p := range p.alts() {
		made := m.rest[p.obj]
		if p.kind != pointer || made == nil || m.run.harvest != nil || m.adopted[p.obj] {
			continue
		}
		m.adopted[p.obj] = true
		for _, fn := range m.configurers() {
			final := m.harvestOf(fn).final
			if final == nil || final.heap.get(p.obj) == nil {
				continue
			}
			for _, f := range final.heap.get(p.obj).fields {
				if f.value.id != rawField(made, f.name).id {
					m.rest[p.obj] = m.rest[p.obj].with(f.name, m.keep(final, f.value))
				}
			}
		}
	}
	return p
}

// findConfigurers returns the functions that change the settings of a client, and those that call them.
func (m *Machine) findConfigurers() (found []*ir.Func) {
	home := m.prog.Home()
	if place := m.written(clientType + ".Timeout"); place.Mutated {
		found = place.Writers
	}
	for _, fn := range home.Funcs {
		if home.ByName[fn.Name] == fn && configures(fn) {
			found = slices.Concat(found, []*ir.Func{fn}, home.Users[fn.Name])
		}
	}
	return found
}

// configures reports whether a function calls a setter of a library's policy.
func configures(fn *ir.Func) bool {
	for in := range fn.Instrs() {
		if in.Op != ir.Call {
			continue
		}
		if row, member, ok := knownPackage(in.Name); ok && strings.HasPrefix(member, row.Policy+".") {
			switch row.Call(member).(type) {
			case lib.Set, lib.Add, lib.Put, lib.PutAll, lib.Get:
				return true
			}
		}
	}
	return false
}
