package known

import (
	"maps"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// An object of a library is on the heap, with a field for each knob. This field holds the row's name for its type.
const objectType = "type"

func (c libraryCall) newObject(typ string, knobs lib.Knobs) *value {
	obj := c.Alloc(c.State, c.Site, "object", engine.RecordOf(nil, engine.Field{Name: objectType, Value: engine.Text(typ)}))
	c.change(obj, lib.Set(knobs))
	if options := c.own(obj, lib.Options); !options.IsZero() {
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
		if option.IsZero() {
			continue
		}
		if _, seen := c.typeOf(option); !seen {
			c.change(obj, lib.Set{lib.Limit: lib.Unknown{}, lib.AttemptLimit: lib.Unknown{}, lib.Pacer: lib.Unknown{}, lib.AutoKey: lib.Unknown{}})
			continue
		}
		for _, f := range c.Peek(c.State, option).Fields {
			if k := lib.Knob(f.Name); k == lib.Interceptors {
				c.Store(c.State, c.slot(obj, k), c.NewList(c.State, c.Site.As(f.Name), slices.Concat(c.items(c.own(obj, k)), c.items(f.Value))))
			} else if f.Name != objectType && !f.Value.IsZero() {
				c.Set(c.State, obj, f.Name, f.Value)
			}
		}
	}
}

// clone copies an object. The copy counts as made where the original was.
func (c libraryCall) clone(obj *value) *value {
	copied := c.Alloc(c.State, c.Site, "object", c.Peek(c.State, c.adopt(obj)))
	copied.Site = obj.Site
	return copied
}

// typeOf returns the type of an object, and whether all that was done to it since its making is in sight.
func (c libraryCall) typeOf(obj *value) (typ string, seen bool) {
	if t := c.Get(c.State, obj, objectType); t.Kind == engine.Constant && t.Str != "" {
		return t.Str, true
	}
	return c.row.Policy, false
}

// handOver returns an object as the call's result, which may be an interface.
func (c libraryCall) handOver(obj *value) *value {
	if typ, seen := c.typeOf(obj); seen && len(c.Sig.Results) > 0 && c.Sig.Results[0].Kind == ir.Interface {
		return obj.Boxed("*" + c.qualify(typ))
	}
	return obj
}

// slot returns the address of a knob.
func (c libraryCall) slot(obj *value, k lib.Knob) *value {
	c.adopt(obj)
	switch name := c.row.Fields[k]; {
	case k == lib.Timeout:
		return engine.Within(c.own(obj, lib.Client), clientType+".Timeout")
	case k == lib.Transport:
		return engine.Within(c.own(obj, lib.Client), clientType+".Transport")
	case name != "":
		typ, _ := c.typeOf(obj)
		return engine.Within(obj, c.qualify(typ)+"."+name)
	}
	return engine.Within(obj, string(k))
}

// own returns a knob that is set on the object itself. Of one that is
// not in sight, only the fields, the client and the context count.
func (c libraryCall) own(obj *value, k lib.Knob) *value {
	if _, seen := c.typeOf(obj); !seen && c.row.Fields[k] == "" && k != lib.Client && k != lib.Context {
		return engine.Zero
	}
	return c.adopt(c.Peek(c.State, c.slot(obj, k)).Sharp())
}

// lineage returns an object and then its parents.
func (c libraryCall) lineage(obj *value) (all []*value) {
	for ; !obj.IsZero(); obj = c.own(obj, lib.Parent) {
		all = append(all, obj)
	}
	return all
}

// knob returns a knob of an object, or else of the nearest parent that has it.
func (c libraryCall) knob(obj *value, k lib.Knob) *value {
	for _, obj := range c.lineage(obj) {
		if v := c.own(obj, k); !v.IsZero() {
			return v
		}
	}
	return engine.Zero
}

// knobOrContext is knob, but gives a context that never ends in place of a missing one.
func (c libraryCall) knobOrContext(obj *value, k lib.Knob) *value {
	v := c.knob(obj, k)
	if k == lib.Context && v.IsZero() {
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
	if elems, ok := c.Elements(c.State, v); ok && (len(elems) > 0 || v.Type == "") {
		return elems
	}
	return []*value{v}
}

// entries returns a new map with the entries in a knob, over those of the parents.
func (c libraryCall) entries(obj *value, k lib.Knob) *value {
	all := c.Alloc(c.State, c.Site, string(k), engine.Zero)
	for _, obj := range slices.Backward(c.lineage(obj)) {
		c.copyEntries(all, c.own(obj, k))
	}
	return all
}

// copyEntries is maps.Copy.
func (c call) copyEntries(to, from *value) {
	content := c.Content(c.State, from)
	for _, f := range content.Fields {
		c.SetEntry(c.State, c.Site, to, engine.EntryKey(f.Name), f.Value)
	}
	if !engine.Closed(content) {
		rest := c.Digest(c.State, "entries", content)
		c.SetEntry(c.State, c.Site, to, rest, rest)
	}
}

// change does to an object what a call of a setter says, and returns the object.
func (c libraryCall) change(obj *value, does lib.Call) *value {
	switch does := does.(type) {
	case lib.Set:
		for _, k := range slices.Sorted(maps.Keys(does)) {
			c.Store(c.State, c.slot(obj, k), c.valueOf(k, does[k]))
		}
	case lib.Add:
		for k, v := range does {
			added := []*value{c.valueOf(k, v)}
			if _, spread := v.(lib.Each); spread {
				added = c.items(added[0])
			}
			c.Store(c.State, c.slot(obj, k), c.NewList(c.State, c.Site, slices.Concat(c.items(c.own(obj, k)), added)))
		}
	case lib.Put:
		in := obj
		if does.In != "" {
			in = c.own(obj, does.In)
		}
		c.put(in, c.valueOf(does.In, does.Name), c.valueOf(does.In, does.Value))
	case lib.PutAll:
		c.copyEntries(c.own(obj, lib.Knob(does)), c.Args[1])
	}
	return obj
}

func (c libraryCall) buildStruct(does lib.Build) *value {
	obj := c.Alloc(c.State, c.Site, "", engine.Zero)
	for _, name := range slices.Sorted(maps.Keys(does.Fields)) {
		c.Set(c.State, obj, c.qualify(does.Type)+"."+name, c.valueOf(lib.Knob(name), does.Fields[name]))
	}
	return obj
}

// adopt gives a client that a field or a package variable holds the settings that it gets later. It returns its argument.
func (w *World) adopt(p *value) *value { return w.m.Adopt(p, w.configurers) }

// findConfigurers returns the functions that change the settings of a client, and those that call them.
func (w *World) findConfigurers() (found []*ir.Func) {
	home := w.m.Program.Home()
	if place := w.m.Written(clientType + ".Timeout"); place.Mutated {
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
