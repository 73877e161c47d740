package handler

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/known/serve"
	"github.com/retrylint/retrylint/internal/known/store"
)

// A world puts the stores and the servers in front of what package known says. Outside a delivery,
// as when the machine works out what a field holds, it has little to add.
type world struct {
	*known.World
	lab *lab
}

func (w world) delivery() (*delivery, bool) {
	d, ok := w.lab.m.Observer().(*delivery)
	return d, ok
}

// KeyName implements [engine.World]. Here a key is followed by its taint, so the machine need not keep it apart by name.
func (world) KeyName(string) string { return "" }

// KeyInText implements [engine.World].
func (world) KeyInText(string) (string, int) { return "", 0 }

// Step implements [engine.World].
func (w world) Step(fr *engine.Frame, in *ir.Instr, st *state) *value {
	if d, ok := w.delivery(); ok {
		if v := d.instead(fr, in, st); v != nil {
			return v
		}
	}
	return w.World.Step(fr, in, st)
}

// Select implements [engine.World]. A select that sends, as in "case slots <- struct{}{}", may take a lock.
func (w world) Select(c *engine.Call) []*state {
	if slices.Contains(c.Sig.Args, ir.Type{}) && underHandler(c.Site) {
		storyOf(c.State).lock(0, c.Site)
	}
	return w.World.Select(c)
}

// Model implements [engine.World].
func (w world) Model(name string) engine.Model {
	model := w.World.Model(name)
	usual := model.Run
	if usual == nil {
		usual = func(c *engine.Call) []*state { return w.World.Unread(c, nil) }
	}
	switch own := standardModel(name); {
	case own != nil:
		model.Run = func(c *engine.Call) []*state {
			if d, ok := w.delivery(); ok {
				return own(d, c, usual)
			}
			return usual(c)
		}
	case store.Owns(name), serve.InFramework(name), model.Effects&engine.Sends != 0, name == "net/http.Header.Get":
		model.Run = func(c *engine.Call) []*state { return w.unread(c, usual) }
	}
	return model
}

// Unread implements [engine.World].
func (w world) Unread(c *engine.Call, callee *engine.Code) []*state {
	return w.unread(c, func(c *engine.Call) []*state { return w.World.Unread(c, callee) })
}

// Dynamic implements [engine.World].
func (w world) Dynamic(c *engine.Call, target *value, method string, args []*value) []*state {
	iface := ""
	if method != "" && len(c.Sig.Args) > 0 {
		iface = c.Sig.Args[0].Name
	}
	call := c.To(iface+"."+method, append([]*value{target}, args...))
	if d, ok := w.delivery(); ok {
		if out, ok := d.resolve(call, iface, method); ok {
			return out
		}
	}
	return w.unread(call, func(*engine.Call) []*state { return w.World.Dynamic(c, target, method, args) })
}

// A runner runs a call in the way that package known does.
type runner = func(*engine.Call) []*state

func (w world) unread(c *engine.Call, usual runner) []*state {
	if results, ok := store.Local(c); ok {
		return c.Returns(results...)
	}
	if d, ok := w.delivery(); ok {
		return d.unread(c, usual)
	}
	return usual(c)
}

// resolve runs a method of an interface on each type in sight that implements it, and reports whether it has.
// It does so only if the call concerns the key. Once a path has taken one type, it keeps to that.
func (d *delivery) resolve(c *engine.Call, iface, method string) (out []*state, ok bool) {
	types := d.implementations(iface)
	chosen := storyOf(c.State).chosen
	if len(types) == 0 {
		return nil, false
	}
	inUse := slices.ContainsFunc(chosen, func(x choice) bool { return x.iface == iface })
	concernsKey := inUse || d.keyIn(c.State, c.Args[1:]...) != 0 || d.mentionsKey(types[0]+"."+method)
	if !concernsKey {
		return nil, false
	}
	for site := range c.Site.Stack() { // a type that calls the interface is a wrapper of some other
		types = slices.DeleteFunc(types, func(typ string) bool { return strings.HasPrefix(site.Func.Name, typ+".") })
	}
	if i := slices.IndexFunc(types, func(typ string) bool { return slices.Contains(chosen, choice{iface, typ}) }); i >= 0 {
		types = types[i : i+1]
	}
	for _, typ := range types {
		st := c.State.Clone()
		storyOf(st).chosen = with(chosen, choice{iface, typ})
		recv := engine.NewUnknown(engine.HashText(c.Args[0].ID, typ), engine.Given).Boxed("*" + typ)
		out = append(out, c.On(st).Invoke(recv, method, c.Args[1:])...)
	}
	return out, len(types) > 0
}

// Scene implements [engine.World]. A helper may look a key up, so each call of one is run.
func (world) Scene(*engine.Call) uint64 { return 0 }
