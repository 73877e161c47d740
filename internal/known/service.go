package known

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// This file and its siblings run the rows that have a service: SDKs, drivers and brokers.
// Their functions have no models, since it takes a signature to tell them.

// described returns what a row says of a call, by the callee's name or else by the types in its signature.
func described(name string, sig *ir.Signature) (lib.Package, lib.Call) {
	home, member, known := knownPackage(name)
	if known {
		if does := home.Call(member); fits(home, does, name, sig) {
			return home, does
		}
	}
	for typ := range typesOf(name, sig) {
		if row, member, ok := knownPackage(typ); ok && row.Library != home.Library {
			if does := row.Signed(member, ir.Last(name)); fits(row, does, name, sig) {
				_, operates := does.(lib.Operate)
				if !operates || isMethod(name) || name == funcValue && row.Service.Wire == lib.GRPC {
					return row, does
				}
			}
		}
	}
	return lib.Package{}, nil
}

// funcValue is the name of a callee that is an unknown func value.
const funcValue = "."

func isMethod(name string) bool {
	_, rest := ir.Split(name)
	return strings.Contains(strings.Trim(rest, "."), ".")
}

// typesOf yields the names of the types that a function takes and returns, but for its receiver's.
func typesOf(name string, sig *ir.Signature) func(yield func(string) bool) {
	args := sig.Args
	if len(args) > 0 && isMethod(name) {
		args = args[1:]
	}
	return func(yield func(string) bool) {
		for _, types := range [][]ir.Type{{{Name: sig.Variadic}}, args, sig.Results} {
			for _, t := range types {
				if t.Name != "" && !yield(t.Name) {
					return
				}
			}
		}
	}
}

var optionType = regexp.MustCompile(`Opt(ions?(Func)?)?$`)

// fits reports whether a call is of a kind that goes by signatures, and a function has the signature for it.
func fits(row lib.Package, does lib.Call, name string, sig *ir.Signature) bool {
	if len(sig.Results) == 0 {
		return false
	}
	switch does := does.(type) {
	case lib.Connect:
		return true
	case lib.Lend:
		return len(sig.Args) > 0
	case lib.Option:
		return len(sig.Results) == 1 && optionType.MatchString(sig.Results[0].Name)
	case lib.Operate:
		stream := row.Service.Wire == lib.GRPC && sig.Results[0].Kind == ir.Interface
		return (sig.Fallible() || does.Lazy) && !stream && (does.Takes == "" || takes(row, does.Takes, name, sig))
	}
	return false
}

func takes(row lib.Package, pattern, name string, sig *ir.Signature) bool {
	for typ := range typesOf(name, sig) {
		if pkg, member, ok := knownPackage(typ); ok && pkg.Library == row.Library && pkg.Among(pattern, member) {
			return true
		}
	}
	return false
}

// operates returns the row of a call that is an operation of a service, if it is one.
func operates(in *ir.Instr) (lib.Package, bool) {
	if in.Op != ir.Call && in.Op != ir.Invoke {
		return lib.Package{}, false
	}
	row, does := described(in.Callee(), in.Call)
	_, ok := does.(lib.Operate)
	return row, ok
}

// Sends reports whether a call that has no model may have a fault outside any retry of the user's.
func Sends(in *ir.Instr) bool {
	row, ok := operates(in)
	return Exchanges(in.Call) || ok && standsAlone(row)
}

// standsAlone reports whether one operation of a service may hang, carry a constant key, or be retried under the user's policy.
func standsAlone(row lib.Package) bool {
	return row.Service.Hangs || row.Service.Persists || row.Service.Key != ""
}

// serve runs a call that concerns a service: one that a row describes, or a method of what such a call has returned.
func (c call) serve() (out []*state, served bool) {
	if len(c.Args) > 0 && isMethod(c.Name) {
		if result := pending(c.Args[0]); result != nil {
			return c.collect(result), true
		}
		if answer := c.askError(c.Args[0]); answer != nil {
			return c.Returns(answer), true
		}
	}
	row, does := described(c.Name, c.Sig)
	if does == nil || len(c.Args) != len(c.Sig.Args) {
		return nil, false
	}
	switch c := (libraryCall{c, row}); does := does.(type) {
	case lib.Connect:
		return c.connect(does), true
	case lib.Lend:
		return c.Returns(c.yield(c.Args[0].Boxed(""))), true
	case lib.Option:
		return c.Returns(c.handOver(c.newObject("option", nil))), true
	case lib.Operate:
		return c.operation(does), true
	}
	return nil, false
}

// yield returns a value as the first result of a call, with no error beside it.
func (c call) yield(v *value) *value {
	if len(c.Sig.Results) == 2 && v.Kind != engine.Tuple {
		return engine.TupleOf(v, engine.Zero)
	}
	return v
}

// connect makes a client. It is a seamless thing, whose one part is the object that has its knobs.
func (c libraryCall) connect(does lib.Connect) []*state {
	knobs := c.newObject("client", lib.Knobs(does))
	id := c.Digest(c.State, c.Name, c.Args...)
	client := &value{Kind: engine.Thing, ID: id.ID, Taint: id.Taint & engine.Picked, Moved: id.Moved, Str: engine.Seamless, Parts: []*value{knobs}, Site: c.Site}
	if !c.Sig.Fallible() {
		return c.Returns(client)
	}
	out := c.guessAt(nil)
	for _, st := range out {
		if err := engine.Extract(st.Result, 1); err.IsSet() != engine.Yes {
			st.Result = engine.TupleOf(client, err)
		}
	}
	return out
}

// knobsOf returns the object behind a client, or behind a part of one. It returns nil if its making is out of sight.
func (c call) knobsOf(v *value) *value {
	if v.Kind == engine.Pointer {
		v = c.Peek(c.State, v)
	}
	for v.Kind == engine.Blurred || v.Kind == engine.Record && v.Base != nil {
		v = v.Base
	}
	alts := slices.DeleteFunc(slices.Clone(v.Alts()), func(alt *value) bool { return alt.IsZero() || alt.Has(engine.Altered) })
	if len(alts) == 1 && alts[0].Kind == engine.Thing && alts[0].Str == engine.Seamless {
		return alts[0].Parts[0]
	}
	return nil
}

// settle makes the object that governs one operation, under the knobs of a client. It reports whether that is in sight.
func (c libraryCall) settle(own lib.Knobs, client *value) (obj *value, seen bool) {
	knobs := lib.Knobs{}
	maps.Copy(knobs, c.row.Service.Set)
	maps.Copy(knobs, own)
	obj = c.newObject("call", knobs)
	if client != nil {
		c.Store(c.State, c.slot(obj, lib.Parent), client)
	}
	// A retry of the SDK's own is left out until some retry around it is on trial.
	if usual := c.knob(obj, lib.Builtin); !usual.IsZero() && c.stage().watches() {
		if limit := cmp.Or(c.inherited(obj, lib.Limit), usual); limit.Kind == engine.Constant && limit.Num > 1 {
			c.Store(c.State, c.slot(obj, lib.Limit), limit)
			c.change(obj, lib.Set{lib.Repeat: lib.OnFailure})
		}
	}
	return obj, client != nil || own[lib.Client] != nil
}

// inherited returns a knob, or nil if it is not set. Where it holds another client, or a function that returns one, that one's knob counts.
func (c libraryCall) inherited(obj *value, k lib.Knob) *value {
	v := c.knob(obj, k)
	if v.Kind == engine.Function {
		v = c.ask(string(k), v)
	}
	if other := c.knobsOf(v); other != nil {
		return c.inherited(other, k)
	}
	if v.IsZero() {
		return nil
	}
	return v
}

// firstSet returns the first of some values that is set, or nil. One that is a client again only passes on what that inherits, and so comes last.
func (c libraryCall) firstSet(k lib.Knob, values lib.Or) (client *value) {
	for _, v := range values {
		switch given := c.given(k, v); {
		case given == nil || given.IsZero():
		case given.Kind == engine.Thing && given.Str == engine.Seamless:
			client = cmp.Or(client, given)
		default:
			return given
		}
	}
	return client
}

// ask calls a function for its result alone, and drops its effects.
func (c call) ask(role string, fn *value, args ...*value) *value {
	st := c.State.Clone()
	out := c.as(role, &ir.Signature{Results: []ir.Type{{}}}).on(st).Apply(fn, args)
	for _, st := range out {
		c.State.Recall(st)
	}
	return cmp.Or(engine.ResultOf(out), c.Fresh(c.Site, engine.Hidden))
}

// client returns the knobs of the client that an operation goes through, or nil.
func (c libraryCall) client() *value {
	shared := c.row.Service.Shared
	switch {
	case isMethod(c.Name):
		return c.knobsOf(c.Args[0])
	case shared == "" || slices.ContainsFunc(c.Program.Home().Funcs, func(fn *ir.Func) bool { return slices.Contains(fn.Names(), c.qualify(shared)) }):
		return nil
	}
	knobs, _ := lib.Package{Library: c.row.Library}.Call(shared).(lib.Connect)
	return c.as("shared", c.Sig).newObject("client", lib.Knobs(knobs))
}

// operation runs one of a service.
func (c libraryCall) operation(does lib.Operate) []*state {
	obj, seen := c.settle(does.Set, c.client())
	if c.row.Service.Wire == lib.GRPC {
		return c.stub(obj)
	}
	op := Op{Kind: Exchange, Name: c.readersName()}
	if does.Effect == lib.Receive {
		op.Transport = inbox
	}
	token := c.token(obj)
	req, ctx, _ := c.describeCall(op.Kind)
	if own := c.knob(obj, lib.Context); own.Has(engine.Hidden) {
		c.change(obj, lib.Set{lib.Context: nil}) // a struct out of sight need not hold one
	} else if !own.IsZero() {
		ctx = own
	}
	if req.Key == nil && token != nil {
		req.Key = describeKey(token, isKey)
	}
	c.describeOperation(req, obj, does.Effect, seen)
	if c.describeStatement(req, does.Effect) {
		op.Kind = Remote // the commit is what counts
	}
	if standsAlone(c.row) {
		req.Send = c.Site
	}
	out := c.govern(obj, ctx, func(st *state, ctx *value) []*state { return c.on(st).attempt(op, *req, ctx) }, false)
	for _, st := range out {
		c.on(st).noteHandle(does.Effect, engine.Extract(st.Result, 0))
	}
	return c.finish(out)
}

// attempt performs an operation once. Each path's result is what derives from the reply, and an error.
func (c libraryCall) attempt(op Op, req Request, ctx *value) []*state {
	if c.past().Ended && c.canEnd(ctx) {
		return c.Returns(engine.Zero, c.endedError())
	}
	op.Transport, req.Bounds = cmp.Or(op.Transport, wires[c.row.Service.Wire]), c.Bounds(ctx)
	outcome, answer := c.perform(op, &req)
	err := engine.Zero
	switch {
	case outcome == Outcome{}, !answer.Has(engine.Reply) && c.inSession():
		err = answer.Part("error").Tainted(engine.Volatile)
	case outcome.Class != Success:
		err = c.failure(outcome, answer)
	}
	return append(c.as("", pairSignature).cancelled(ctx), c.Returns(answer, err)...)
}

var pairSignature = &ir.Signature{Results: []ir.Type{{}, {Kind: ir.Error}}}

// finish turns the results of attempts into those of the function.
func (c libraryCall) finish(out []*state) []*state {
	for _, st := range out {
		c := c.on(st)
		answer, err := engine.Extract(st.Result, 0), engine.Extract(st.Result, 1)
		if answer.Kind != engine.Unknown {
			answer = engine.Derive("answer", answer).Tainted(engine.Hidden)
		}
		if !c.Sig.Fallible() {
			st.Result = postponed(answer, err)
			continue
		}
		results := c.resultsOf(answer, err)
		if field := c.row.Service.Reply; field != "" && answer.Has(engine.Reply) {
			c.addReply(results, c.qualify(field), answer)
		}
		st.Result = engine.TupleOf(results...)
	}
	return out
}

// resultsOf returns those of a fallible call, given its error. What it is handed to fill in now derives from the reply.
func (c call) resultsOf(answer, err *value) []*value {
	results := c.unknownResults(answer)
	if err.IsZero() {
		succeed(results, c.Sig)
	}
	results[len(results)-1] = err
	for i, t := range c.Sig.Args {
		if i == 0 || i >= len(c.Args) || t.Kind != ir.Interface {
			continue
		}
		if arg := c.Args[i]; err.IsZero() && arg.Kind == engine.Pointer && ir.Last(t.Name) == "Object" && c.Digest(c.State, "", arg).Drawn != nil {
			c.Store(c.State, arg, answer.Part("stored").Tainted(engine.Hidden)) // the server keeps what was drawn, for the next attempt to read
		}
		c.fill(c.Args[i], answer.Tainted(engine.Hidden))
	}
	return results
}

// addReply puts the watched response in the result whose type has the given field.
func (c libraryCall) addReply(results []*value, field string, answer *value) {
	i := slices.IndexFunc(c.Sig.Results, func(t ir.Type) bool { return t.Name+"."+ir.Last(field) == "*"+field })
	switch outcome := c.stage().Outcome; {
	case i < 0 || outcome == Declined:
	case outcome.Status == 0:
		results[i] = engine.Zero
	default:
		resp := engine.Field{Name: field, Value: c.response(outcome, answer, engine.Zero)}
		results[i] = c.Alloc(c.State, c.Site, "reply", engine.RecordOf(answer, resp))
	}
}

// The result of an operation that keeps its error for later is a thing of this sort. Its parts are the answer and the error.
const postponedSort = "postponed"

func postponed(answer, err *value) *value {
	return &value{Kind: engine.Thing, ID: engine.Hash(answer.ID, err.ID), Taint: answer.Taint, Moved: answer.Moved, Str: postponedSort, Parts: []*value{answer, err}}
}

// pending returns the answer and the error that a receiver keeps, or nil if it is no such result.
func pending(recv *value) *value {
	all := true
	pair := recv.Each(func(v *value) *value {
		if v.Kind == engine.Pointer && v.Base != nil {
			v = v.Base // an embedded struct
		}
		if v.Kind == engine.Thing && v.Str == postponedSort {
			return engine.TupleOf(v.Parts...)
		}
		all = all && v.IsZero()
		return nil
	})
	if !all {
		return nil
	}
	return pair
}

// collect runs a method of such a result.
func (c call) collect(pair *value) []*state {
	answer := engine.Derive(c.Name, engine.Extract(pair, 0))
	if !c.Sig.Fallible() {
		return c.Returns(c.unknownResults(answer)...)
	}
	for _, arg := range c.Args[1:] {
		c.fill(arg, answer.Tainted(engine.Hidden))
	}
	return c.Returns(c.resultsOf(answer, engine.Extract(pair, 1))...)
}

// readersName names an operation as it is written. In place of a type that is not exported, it takes the field that holds it, or that field's owner.
func (c call) readersName() string {
	if c.Name == funcValue {
		return cmp.Or(c.calledField(), "the gRPC call")
	}
	name := ShortName(c.Name)
	owner, method, _ := strings.Cut(name, ".")
	if in := c.Site.Instr; !isMethod(c.Name) || ir.Exported(owner) || in.Op != ir.Call {
		return name
	}
	def := c.Frame.Def(c.Site.Instr.Args[0])
	for def.Op == ir.Load {
		def = c.Frame.Def(def.Args[0])
	}
	if def.Op != ir.FieldAddr && def.Op != ir.Field {
		return name
	}
	holder, field, _ := strings.Cut(ShortName(def.Name), ".")
	if ir.Exported(field) {
		holder = field
	}
	return holder + "." + method
}
