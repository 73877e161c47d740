package known

import (
	"path"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// The files library*.go run the rows of the library table, and service*.go run the rows of SDKs and
// drivers. What only one library does is in its adapter: see adapter.go.

// A libraryCall is a call of a function of a known library.
type libraryCall struct {
	call
	row lib.Package
}

// on returns the same call on another path.
func (c libraryCall) on(st *state) libraryCall { return libraryCall{c.call.on(st), c.row} }

// as returns a call that is made on behalf of this one, of a function with another signature.
func (c libraryCall) as(role string, sig *ir.Signature) libraryCall {
	return libraryCall{c.call.as(role, sig), c.row}
}

// qualify returns the full name of something that the row names.
func (c libraryCall) qualify(name string) string { return ir.Qualify(c.row.Locate(name)) }

// knownPackage returns the package of the table that declares a function or a type, and the member's name in it.
func knownPackage(name string) (row lib.Package, member string, ok bool) {
	pkg, member := ir.Split(name)
	row, ok = lib.Find(pkg)
	return row, member, ok
}

// libraryOf is like knownPackage, but also knows the copies of retrykit.
func (w *World) libraryOf(name string) (row lib.Package, member string, ok bool) {
	pkg, member := ir.Split(name)
	if w.isKitCopy(pkg) {
		return lib.KitAt(pkg), member, true
	}
	return knownPackage(name)
}

// isKitCopy reports whether a package is a copy of retrykit: the settings name it, or its files bear the stamp
// of "retrylint init". A package that a user has written and called retrykit is read like any other.
func (w *World) isKitCopy(pkg string) bool {
	if pkg != "" && pkg == w.settings.Helper {
		return true
	}
	if path.Base(pkg) != "retrykit" {
		return false
	}
	code := w.m.Program.Package(pkg)
	return code != nil && code.Generator == "retrylint"
}

// libraryModel returns the model of a known library's function, or the zero model if it has none.
func (w *World) libraryModel(name string) model {
	row, member, ok := w.libraryOf(name)
	if !ok {
		return model{}
	}
	m := w.adapterOf(row).index.Find(row.Relative(member))
	if m.run == nil {
		m = modelOf(row.Call(member))
	}
	if m.run == nil {
		return model{}
	}
	return model{run: func(c call) []*state { return m.run(libraryCall{c, row}) }, effects: m.effects}
}

// A libraryFunc is the model of a function of a known library.
type libraryFunc struct {
	run     func(libraryCall) []*state
	effects engine.Effects
}

// These are the effects of a function that retries a function of the user's, and of one that retries a request.
const (
	retriesCallback = engine.Defers | engine.Repeats | engine.Waits
	retriesRequest  = engine.Sends | engine.Repeats | engine.Waits
)

// modelOf returns the model for what a row says of a function.
func modelOf(does lib.Call) libraryFunc {
	switch does := does.(type) {
	case nil, lib.Undescribed, lib.NothingYet:
		return libraryFunc{}
	case lib.Connect, lib.Lend, lib.Option, lib.Operate:
		return libraryFunc{} // a name is not enough for these, so serve runs them once it has seen the signature
	case lib.Run:
		return libraryFunc{func(c libraryCall) []*state { return c.runFunc(does) }, retriesCallback}
	case lib.Schedule:
		return libraryFunc{func(c libraryCall) []*state { return c.schedule(does) }, retriesCallback}
	case lib.Send:
		return libraryFunc{func(c libraryCall) []*state { return c.send(does) }, retriesRequest}
	case lib.Forward:
		return libraryFunc{func(c libraryCall) []*state { return c.forward(does) }, retriesRequest}
	case lib.Transact:
		return libraryFunc{libraryCall.transact, engine.Sends}
	case lib.Random:
		return libraryFunc{libraryCall.drawRandom, engine.Draws}
	case lib.Inert:
		return libraryFunc{run: libraryCall.inert}
	}
	return computes(func(c libraryCall) *value { return c.compute(does) })
}

// computes returns the model of a function that does not fork the path, and does not fail.
func computes(result func(libraryCall) *value) libraryFunc {
	return libraryFunc{run: func(c libraryCall) []*state { return c.Returns(c.withNoError(result(c))) }}
}

// withNoError returns the results of a call that gives a value, and an error beside it if its signature has one.
func (c call) withNoError(v *value) *value {
	if len(c.Sig.Results) == 2 && v.Kind != engine.Tuple {
		return engine.TupleOf(v, engine.Zero)
	}
	return v
}

// compute returns the result of a call that does not fork the path.
func (c libraryCall) compute(does lib.Call) *value {
	switch does := does.(type) {
	case lib.Make:
		return c.handOver(c.newObject(does.Type, does.Set))
	case lib.Clone:
		return c.handOver(c.change(c.clone(c.arg(0)), does.Then))
	case lib.Get:
		return c.knobOrContext(c.arg(0), lib.Knob(does))
	case lib.Return:
		results := make([]*value, len(does))
		for i, v := range does {
			results[i] = c.valueOf("", v)
		}
		return engine.TupleOf(results...)
	case lib.Pointer:
		return c.Alloc(c.State, c.Site, "", c.arg(0))
	case lib.MarkError:
		return c.markError()
	case lib.IsMarked:
		return c.errorIs(c.arg(-1), c.marker())
	case lib.Is:
		return c.failedWith(c.arg(-1), string(does))
	case lib.Status:
		return c.statusIn(c.arg(-1), does.Else)
	case lib.Reply:
		return c.replyField(string(does))
	case lib.ReplyHeader:
		return c.replyHeader(c.arg(-1))
	case lib.Content:
		return c.replyField("Body").Part(c.Name).Without(stream)
	case lib.Judge:
		return c.judge(does)
	}
	// What is left are the setters.
	return c.handOver(c.change(c.arg(0), does))
}

// inert runs a function that changes nothing. If it has the form of a setter, it returns its receiver.
func (c libraryCall) inert() []*state {
	if len(c.Sig.Results) == 1 && slices.Index(c.Sig.Args, c.Sig.Results[0]) == 0 {
		return c.Returns(c.handOver(c.arg(0)))
	}
	return c.guess(engine.Derive(c.Name, c.Args...).Tainted(engine.Hidden | engine.Volatile))
}

// marker returns the error that stands for the library's mark in a chain of errors.
func (c libraryCall) marker() *value { return engine.Sentinel(c.row.Name) }

// markError returns an error that bears the library's mark.
func (c libraryCall) markError() *value {
	if len(c.Args) > 1 {
		// The function makes the error too: NewNonRetryableApplicationError(message, kind, cause).
		return c.newError(c.Args[0], c.marker())
	}
	return c.arg(0).Each(func(err *value) *value {
		if err.IsZero() {
			return engine.Zero
		}
		return c.newError(c.printed(err, 'v'), err, c.marker())
	})
}
