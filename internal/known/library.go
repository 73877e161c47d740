package known

import (
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// This file and its siblings run the rows of the library table.

// A Library is a known library, as it runs one retry.
type Library struct {
	Name     string
	Callback bool // it calls the user's function directly
	Backstop bool // its limit on one attempt is only a last resort
}

// A libraryCall is a call of a function that a row describes.
type libraryCall struct {
	call
	row lib.Package
}

// knownPackage returns the known package that declares a function or a type, and the member's name in it.
func knownPackage(name string) (row lib.Package, member string, ok bool) {
	path, member := ir.Split(name)
	row, ok = lib.Find(path)
	return row, member, ok
}

// libraryModel turns what a row says of a function into a model.
func libraryModel(name string) model {
	row, member, ok := knownPackage(name)
	if !ok || row.Call(member) == nil {
		return model{}
	}
	does := row.Call(member)
	run := func(c call) []*state { return libraryCall{c, row}.follow(does) }
	return model{run: run, effects: effectsOfCall(does)}
}

func effectsOfCall(does lib.Call) engine.Effects {
	switch does.(type) {
	case lib.Run:
		return engine.Defers | engine.Repeats | engine.Waits
	case lib.Send, lib.Forward:
		return engine.Sends | engine.Repeats | engine.Waits
	case lib.Write:
		return engine.Sends
	case lib.Random:
		return engine.Draws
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
	return c.Returns(c.compute(does))
}

// compute returns the result of a call that does not fork the path.
func (c libraryCall) compute(does lib.Call) *value {
	switch does := does.(type) {
	case lib.Make:
		return c.handOver(c.newObject(does.Type, does.Set))
	case lib.Clone:
		return c.handOver(c.change(c.clone(c.Args[0]), does.Then))
	case lib.Get:
		return c.knobOrContext(c.Args[0], lib.Knob(does))
	case lib.Pointer:
		return c.Alloc(c.State, c.Site, "", c.Args[0])
	case lib.Authorize:
		return c.authorize(does)
	case lib.WrapClient:
		return c.wrapClient(does)
	case lib.AddKey:
		return c.keyed(c.Args[does.Request], c.Args[does.Key])
	case lib.MarkError:
		return c.mark(c.Args[0])
	case lib.IsMarked:
		return c.errorIs(c.Args[len(c.Args)-1], c.marker())
	case lib.Reply:
		return c.replyField(string(does))
	case lib.Content:
		return c.replyContent()
	case lib.Judge:
		return c.judge(does)
	}
	return c.handOver(c.change(c.Args[0], does))
}

func (c libraryCall) inert() []*state {
	if len(c.Sig.Results) == 1 && slices.Index(c.Sig.Args, c.Sig.Results[0]) == 0 {
		return c.Returns(c.handOver(c.Args[0]))
	}
	return c.guess(engine.Derive(c.Name, c.Args...).Tainted(engine.Hidden | engine.Volatile))
}

// marker is the error that stands for the library's mark in a chain of errors.
func (c libraryCall) marker() *value { return engine.Sentinel(c.row.Name) }

func (c libraryCall) mark(err *value) *value {
	return err.Each(func(err *value) *value {
		if err.IsZero() {
			return engine.Zero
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

// A Policy tells which known library runs a cycle, if any.
type Policy struct {
	Library *Library
	Chosen  *engine.Site // where the library's settings were made
	Context Bounds       // of the context that the cycle is given, if any
}

// PolicyOf returns that of a cycle.
func (w *World) PolicyOf(c *engine.Cycle) Policy {
	if r, ok := c.Body.(*retrier); ok {
		return Policy{&Library{r.row.Name, r.callback, r.row.Backstop}, outsideLibraries(r.chosen), w.Bounds(r.ctx)}
	}
	fr, p := c.Frame, Policy{Context: w.Bounds(engine.Zero)}
	if i := slices.IndexFunc(fr.Params, func(t ir.Type) bool { return t.Kind == ir.Context }); i >= 0 {
		p.Context = w.Bounds(fr.Args[i])
	}
	row, _, ok := knownPackage(fr.Name)
	if !ok || fr.Caller == nil {
		return p
	}
	p.Library = &Library{Name: row.Name}
	policy := ir.Qualify(row.Root, row.Policy)
	if i := slices.IndexFunc(fr.Params, func(t ir.Type) bool { return t.Name == policy || t.Name == "*"+policy }); i >= 0 {
		p.Chosen = outsideLibraries(birthplace(fr.Args[i]))
	}
	return p
}

// birthplace returns where an object was made or, for a closure, the last object that it captured.
func birthplace(v *value) *engine.Site {
	if v.Kind == engine.Function && len(v.Parts) > 0 {
		return birthplace(v.Parts[len(v.Parts)-1])
	}
	return v.Site
}

// outsideLibraries returns the call by which the user's code entered a known library on its way to a site, or else the site itself.
func outsideLibraries(site *engine.Site) *engine.Site {
	within := false
	for s := range site.Stack() {
		if s.Own() {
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
func isStop(fr *engine.Frame, wait, stop *value) engine.Answer {
	if stop.Kind != engine.Constant || stop.Num >= 0 || wait.Kind != engine.Unknown || wait.Has(engine.Hidden) || wait.Has(engine.Given) && !wait.Has(engine.Random) {
		return engine.Maybe
	}
	if _, _, known := knownPackage(fr.Name); !known {
		return engine.Maybe
	}
	return engine.No
}
