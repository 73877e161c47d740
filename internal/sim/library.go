package sim

import (
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
	lib "github.com/retrylint/retrylint/internal/known/library"
)

// This file and its siblings run the rows of the library table.

// A Library is a known library, as it runs one retry.
type Library struct {
	Name     string
	Callback bool // it calls the user's function directly
}

// A libraryCall is a call of a function that a row describes.
type libraryCall struct {
	*call
	row lib.Package
}

// knownPackage returns the known package that declares a function or a type, and the member's name in it.
func knownPackage(name string) (row lib.Package, member string, ok bool) {
	path, member := ir.Split(name)
	row, ok = lib.Find(path)
	return row, member, ok
}

// libraryNative turns what a row says of a function into a native.
func libraryNative(name string) native {
	row, member, ok := knownPackage(name)
	if !ok || row.Call(member) == nil {
		return native{}
	}
	does := row.Call(member)
	run := func(c *call) []*state { return libraryCall{c, row}.follow(does) }
	return native{run: run, traits: traitsOfCall(does)}
}

func traitsOfCall(does lib.Call) traits {
	switch does.(type) {
	case lib.Run:
		return defers | repeats | waits
	case lib.Send, lib.Forward:
		return sends | repeats | waits
	case lib.Write:
		return sends
	case lib.Random:
		return draws
	}
	return 0
}

func (c libraryCall) follow(does lib.Call) []*state {
	switch does := does.(type) {
	case lib.Run:
		return c.runFunc(does)
	case lib.Send:
		return c.send(does)
	case lib.Forward:
		return c.forward(does)
	case lib.Write:
		return c.write(does)
	case lib.Random:
		return c.drawRandom()
	case lib.Inert:
		return c.inert()
	}
	return c.returns(c.compute(does))
}

// compute returns the result of a call that does not fork the path.
func (c libraryCall) compute(does lib.Call) *value {
	switch does := does.(type) {
	case lib.Make:
		return c.handOver(c.newObject(does.Type, does.Set))
	case lib.Clone:
		return c.handOver(c.change(c.clone(c.args[0]), does.Then))
	case lib.Get:
		return c.knobOrContext(c.args[0], lib.Knob(does))
	case lib.Pointer:
		return c.alloc(c.st, c.site, "", c.args[0])
	case lib.Authorize:
		return c.authorize(does)
	case lib.WrapClient:
		return c.wrapClient(does)
	case lib.AddKey:
		return c.keyed(c.args[does.Request], c.args[does.Key])
	case lib.MarkError:
		return c.mark(c.args[0])
	case lib.IsMarked:
		return c.errorIs(c.args[len(c.args)-1], c.marker())
	case lib.Reply:
		return c.replyField(string(does))
	case lib.Content:
		return c.replyContent()
	case lib.Judge:
		return c.judge(does)
	}
	return c.handOver(c.change(c.args[0], does))
}

func (c libraryCall) inert() []*state {
	if len(c.sig.Results) == 1 && slices.Index(c.sig.Args, c.sig.Results[0]) == 0 {
		return c.returns(c.handOver(c.args[0]))
	}
	return c.guess(derive(c.name, c.args...).tainted(hidden | volatile))
}

// marker is the error that stands for the library's mark in a chain of errors.
func (c libraryCall) marker() *value { return sentinel(c.row.Name) }

func (c libraryCall) mark(err *value) *value {
	return err.each(func(err *value) *value {
		if err.isZero() {
			return zero
		}
		return c.newError(c.printed(err, 'v'), err, c.marker())
	})
}

// on returns the same call on another path.
func (c libraryCall) on(st *state) libraryCall { return libraryCall{c.call.on(st), c.row} }

// as is call.as.
func (c libraryCall) as(role string, sig *ir.Signature) libraryCall {
	return libraryCall{c.call.as(role, sig), c.row}
}

// qualify returns the full name of something that the row names.
func (c libraryCall) qualify(name string) string { return ir.Qualify(c.row.Locate(name)) }

// attribute tells which known library runs a loop, if any, and where its policy was made.
func (m *Machine) attribute(loop *Loop) {
	if c := loop.cycle; c.head == library {
		loop.Chosen, loop.Context = m.outsideLibraries(c.chosen), m.bounds(c.ctx)
		return
	}
	fr := loop.cycle.fr
	row, _, ok := knownPackage(fr.Name)
	if !ok || fr.caller == nil {
		return
	}
	loop.Library = &Library{Name: row.Name}
	policy := ir.Qualify(row.Root, row.Policy)
	if i := slices.IndexFunc(fr.Params, func(t ir.Type) bool { return t.Name == policy || t.Name == "*"+policy }); i >= 0 {
		loop.Chosen = m.outsideLibraries(birthplace(fr.args[i]))
	}
}

// birthplace returns where an object was made or, for a closure, the last object that it captured.
func birthplace(v *value) *Site {
	if v.kind == function && len(v.parts) > 0 {
		return birthplace(v.parts[len(v.parts)-1])
	}
	return v.site
}

// outsideLibraries returns the call by which the user's code entered a known library on its way to a site, or else the site itself.
func (m *Machine) outsideLibraries(site *Site) *Site {
	within := false
	for s := range site.Stack() {
		if m.prog.Own(s.Package()) {
			if within {
				return s
			}
			break
		}
		_, _, within = knownPackage(s.Func.Name)
	}
	return site
}

// isStop tells whether a wait is the negative duration by which a known library's policies say "stop".
// One that the library computed is not, whatever its length.
func isStop(fr *frame, wait, stop *value) verdict {
	if stop.kind != constant || stop.num >= 0 || wait.kind != unknown || wait.has(hidden) || wait.has(given) && !wait.has(random) {
		return maybe
	}
	if _, _, known := knownPackage(fr.Name); !known {
		return maybe
	}
	return no
}
