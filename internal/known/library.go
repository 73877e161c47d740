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

	rules string
}

// Answers reports whether a rule judges the library's retries. It holds for nil, which stands for the user's own.
func (l *Library) Answers(rule string) bool {
	return l == nil || l.rules == "" || lib.Matches(l.rules, rule)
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
	if !ok {
		return model{}
	}
	does := row.Call(member)
	switch does.(type) {
	case nil, lib.Undescribed, lib.Connect, lib.Lend, lib.Option, lib.Operate, lib.NothingYet, lib.BareClient:
		return model{}
	}
	run := func(c call) []*state { return libraryCall{c, row}.follow(does) }
	return model{run: run, effects: effectsOfCall(does)}
}

func effectsOfCall(does lib.Call) engine.Effects {
	switch does.(type) {
	case lib.Run, lib.Schedule:
		return engine.Defers | engine.Repeats | engine.Waits
	case lib.Send, lib.Forward:
		return engine.Sends | engine.Repeats | engine.Waits
	case lib.Exchange, lib.Invoke, lib.Proceed, lib.Transact:
		return engine.Sends
	case lib.Sleep, lib.Tick:
		return engine.Waits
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
	case lib.Exchange:
		return c.exchangeBy(does)
	case lib.Invoke:
		return c.invoke()
	case lib.Proceed:
		return c.proceed()
	case lib.Transact:
		return c.transact()
	case lib.Queue:
		c.State.Note(factOf(c.Args[0], hasWritten), engine.True)
		return c.Returns(postponed(c.Fresh(c.Site, engine.Hidden), engine.Zero))
	case lib.Schedule:
		return c.schedule(does)
	case lib.Sleep:
		c.pause(c.State, c.Site, c.newTimer(timerSort, c.arg(-1)), true)
		return append(c.cancelled(c.Fresh(c.Site, engine.Hidden)), c.Returns(engine.Zero)...)
	case lib.Random:
		return c.drawRandom()
	case lib.Inert:
		return c.inert()
	}
	return c.Returns(c.yield(c.compute(does)))
}

// compute returns the result of a call that does not fork the path.
func (c libraryCall) compute(does lib.Call) *value {
	switch does := does.(type) {
	case lib.Make:
		return c.handOver(c.newObject(does.Type, does.Set))
	case lib.Build:
		return c.buildStruct(does)
	case lib.Return:
		results := make([]*value, len(does))
		for i, v := range does {
			results[i] = c.valueOf("", v)
		}
		return engine.TupleOf(results...)
	case lib.Pace:
		return c.pace()
	case lib.Tick:
		return c.tick(string(does))
	case lib.AskedWait:
		return c.Fresh(c.Site, engine.Hidden|server)
	case lib.ReplyHeader:
		return c.replyHeader(c.arg(-1))
	case lib.Is, lib.Status, lib.StatusClass, lib.StatusName, lib.Inspect, lib.Message:
		return c.classify(does)
	case lib.Pairs:
		return c.pairs(c.Args[0], c.Sig.Args[0])
	case lib.Attach:
		return c.newContext(valued, c.Args[0], outgoingKey, c.pairs(c.Args[1], c.Sig.Args[1]))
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
		if len(c.Args) > 1 {
			return c.newError(c.Args[0], c.marker()) // it makes the error too
		}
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
		return Policy{&Library{r.row.Name, r.callback, r.row.Backstop, r.row.Rules}, outsideLibraries(r.chosen), w.Bounds(r.ctx)}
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
	} else if row.Policy == "" && fr.Captures > 0 {
		p.Chosen = outsideLibraries(fr.Args[len(fr.Args)-1].Site) // a function that the library made holds its settings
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
