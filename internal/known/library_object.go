package known

import (
	"maps"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// An object of a library, such as a client or a policy, is on the heap and has a field for each knob.

// objectType is the field of an object that holds the row's name for its type.
const objectType = "type"

// newObject makes an object with some knobs, and applies the options among them.
func (c libraryCall) newObject(typ string, knobs lib.Knobs) *value {
	obj := c.Alloc(c.State, c.Site, "object", engine.RecordOf(nil, engine.Field{Name: objectType, Value: engine.Text(typ)}))
	c.setAll(obj, knobs)
	options := c.own(obj, lib.Options)
	if _, isList := knobs[lib.Options].(lib.Each); isList {
		c.applyOptions(obj, c.optionsIn(c.State, options))
	} else {
		c.applyOptions(obj, []*value{options})
	}
	return obj
}

// clone copies an object. The copy counts as made where the original was.
func (c libraryCall) clone(obj *value) *value {
	copied := c.Alloc(c.State, c.Site, "object", c.Peek(c.State, c.adopt(obj)))
	copied.Site = obj.Site
	return copied
}

// typeOf returns the type of an object, and whether the object's making is in sight.
func (c libraryCall) typeOf(obj *value) (typ string, seen bool) {
	if t := c.Get(c.State, obj, objectType); t.Kind == engine.Constant && t.Str != "" {
		return t.Str, true
	}
	return c.row.Policy, false
}

// handOver returns an object as the call's result. If that is an interface, the object gets its dynamic type.
func (c libraryCall) handOver(obj *value) *value {
	typ, seen := c.typeOf(obj)
	if seen && len(c.Sig.Results) > 0 && c.Sig.Results[0].Kind == ir.Interface {
		return obj.Boxed("*" + c.qualify(typ))
	}
	return obj
}

// slot returns the address of a knob.
func (c libraryCall) slot(obj *value, k lib.Knob) *value {
	c.adopt(obj)
	switch k {
	case lib.Timeout:
		return engine.Within(c.own(obj, lib.Client), clientType+".Timeout")
	case lib.Transport:
		return engine.Within(c.own(obj, lib.Client), clientType+".Transport")
	}
	if field := c.row.Fields[k]; field != "" {
		typ, _ := c.typeOf(obj)
		return engine.Within(obj, c.qualify(typ)+"."+field)
	}
	return engine.Within(obj, string(k))
}

// set sets a knob. If the value is zero, the knob of the object's parent shows through.
func (c libraryCall) set(obj *value, k lib.Knob, v *value) { c.Store(c.State, c.slot(obj, k), v) }

// setAll sets some knobs to what a row gives them.
func (c libraryCall) setAll(obj *value, knobs lib.Knobs) {
	for _, k := range slices.Sorted(maps.Keys(knobs)) {
		c.set(obj, k, c.valueOf(k, knobs[k]))
	}
}

// override sets a knob and hides that of the object's parent, even if the value is zero:
//
//	client.R().SetRetryCount(0).Post(url) // is sent once, whatever the client's count
func (c libraryCall) override(obj *value, k lib.Knob, v *value) {
	c.set(obj, k, v)
	if !c.own(obj, lib.Parent).IsZero() {
		c.set(obj, overridden(k), engine.True)
	}
}

// overridden returns the knob that says whether another has been overridden.
func overridden(k lib.Knob) lib.Knob { return k + " overridden" }

// own returns a knob that is set on the object itself.
func (c libraryCall) own(obj *value, k lib.Knob) *value {
	// An object that was made out of sight is taken to have no policy. Its exported fields, its client and its context are unknown.
	visible := c.row.Fields[k] != "" || k == lib.Client || k == lib.Context
	if _, seen := c.typeOf(obj); !seen && !visible {
		return engine.Zero
	}
	return c.adopt(c.Peek(c.State, c.slot(obj, k)).Sharp())
}

// lineage returns the objects that may give an object a knob: itself and then its parents, up to one that overrides the knob.
func (c libraryCall) lineage(obj *value, k lib.Knob) (all []*value) {
	for ; !obj.IsZero(); obj = c.own(obj, lib.Parent) {
		all = append(all, obj)
		if c.own(obj, overridden(k)).IsSet() == engine.Yes {
			break
		}
	}
	return all
}

// knob returns a knob of an object, or else that of the nearest parent which has it.
func (c libraryCall) knob(obj *value, k lib.Knob) *value {
	for _, obj := range c.lineage(obj, k) {
		if v := c.own(obj, k); !v.IsZero() {
			return v
		}
	}
	return engine.Zero
}

// has reports whether a knob may be set, on an object or on a parent.
func (c libraryCall) has(obj *value, k lib.Knob) bool { return !c.knob(obj, k).IsZero() }

// knobOrContext is like knob, but gives a context that never ends in place of a missing one.
func (c libraryCall) knobOrContext(obj *value, k lib.Knob) *value {
	if k == lib.Context && !c.has(obj, k) {
		return c.background()
	}
	return c.knob(obj, k)
}

// list returns the items in a knob, and then those of the parents.
func (c libraryCall) list(obj *value, k lib.Knob) (all []*value) {
	for _, obj := range c.lineage(obj, k) {
		all = append(all, c.items(c.own(obj, k))...)
	}
	return all
}

// items returns the elements of a slice. Anything else is a list of itself.
func (c libraryCall) items(v *value) []*value {
	elems, known := c.Elements(c.State, v)
	if known && (len(elems) > 0 || v.Type == "") {
		return elems
	}
	return []*value{v}
}

// entries returns a new map that has the entries in a knob, over those of the parents.
func (c libraryCall) entries(obj *value, k lib.Knob) *value {
	all := c.Alloc(c.State, c.Site, string(k), engine.Zero)
	for _, obj := range slices.Backward(c.lineage(obj, k)) {
		c.copyEntries(all, c.own(obj, k))
	}
	return all
}

// copyEntries does what maps.Copy does.
func (c call) copyEntries(to, from *value) {
	content := c.Content(c.State, from)
	for _, f := range content.Fields {
		c.SetEntry(c.State, c.Site, to, engine.EntryKey(f.Name), f.Value)
	}
	if !engine.Closed(content) {
		// One unknown entry stands for all those that are not in sight.
		rest := c.Digest(c.State, "entries", content)
		c.SetEntry(c.State, c.Site, to, rest, rest)
	}
}

// change does to an object what a row says of a setter, and returns the object.
func (c libraryCall) change(obj *value, does lib.Call) *value {
	switch does := does.(type) {
	case lib.Set:
		for _, k := range slices.Sorted(maps.Keys(does)) {
			c.override(obj, k, c.valueOf(k, does[k]))
		}
	case lib.Add:
		for k, v := range does {
			added := []*value{c.valueOf(k, v)}
			if _, isList := v.(lib.Each); isList {
				added = c.items(added[0])
			}
			c.set(obj, k, c.NewList(c.State, c.Site, slices.Concat(c.items(c.own(obj, k)), added)))
		}
	case lib.Put:
		in := obj
		if does.In != "" {
			in = c.own(obj, does.In)
		}
		c.put(in, c.valueOf(does.In, does.Name), c.valueOf(does.In, does.Value))
	case lib.PutAll:
		c.copyEntries(c.own(obj, lib.Knob(does)), c.arg(1))
	}
	return obj
}

// adopt gives a client that a field or a package variable holds the settings that it gets later. It returns its argument.
func (w *World) adopt(p *value) *value { return w.m.Adopt(p, w.configurers) }

// findConfigurers returns the functions that change the settings of a client, and the functions that call those.
func (w *World) findConfigurers() (found []*ir.Func) {
	home := w.m.Program.Home()
	if place := w.m.Written(clientType + ".Timeout"); place.Mutated {
		found = place.Writers
	}
	for _, fn := range home.Funcs {
		if home.ByName[fn.Name] == fn && w.configures(fn) {
			found = slices.Concat(found, []*ir.Func{fn}, home.Users[fn.Name])
		}
	}
	return found
}

// configures reports whether a function calls a method that may change a library's policy.
func (w *World) configures(fn *ir.Func) bool {
	for in := range fn.Instrs() {
		if in.Op != ir.Call {
			continue
		}
		row, member, known := knownPackage(in.Name)
		if !known || !strings.HasPrefix(member, row.Policy+".") {
			continue
		}
		switch row.Call(member).(type) {
		case lib.Set, lib.Add, lib.Put, lib.PutAll, lib.Get:
			return true
		}
		if row.Among(w.adapterOf(row).setters, member) {
			return true
		}
	}
	return false
}
