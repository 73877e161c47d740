package known

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/guess"
)

// Unread implements [engine.World].
func (w *World) Unread(c *engine.Call, skipped *engine.Code) []*state {
	return w.witnessed(c).unread(skipped)
}

// unread stands in for a named function that is not run.
func (c call) unread(skipped *engine.Code) []*state {
	if skipped == nil {
		if out, served := c.serve(); served {
			return out
		}
	}
	return c.guessAt(skipped)
}

// guessAt stands in for a function of which no row tells. If it is in sight, its summary says what it may do.
func (c call) guessAt(skipped *engine.Code) []*state {
	path, name := ir.Split(c.Name)
	effects := engine.Waits | engine.Draws
	if skipped != nil {
		effects = c.EffectsOf(skipped)
	}
	switch {
	case c.halts(c.Name, c.Sig):
		return c.halt()
	case drawsRandom(c.Name):
		return c.drawRandom()
	case writesToSocket(c.Name, c.Sig):
		return c.operate(Op{Kind: Remote, Name: ShortName(c.Name)})
	case skipped == nil && c.Sig.ErrorField != "" && c.Remote(c.Name):
		return c.operateIntoField()
	case c.Program.Standard(path) && !c.Remote(c.Name):
		return c.standardCall()
	case Exchanges(c.Sig):
		return c.exchange(ir.Last(name))
	case makesError(c.Sig, ir.Last(name)) && effects&engine.Sends == 0:
		return c.Returns(c.foreignError())
	case c.Sig.Fallible() && (effects&engine.Sends != 0 || skipped == nil && c.Remote(c.Name)):
		return c.operate(Op{Kind: Remote, Name: c.operationName()})
	}

	result := c.summary()
	method := c.isMethod()
	if method && len(c.Args) == 1 && c.mayBeNext() && !result.Has(engine.Reply|engine.Random) {
		c.takeNext(result)
	}
	if !result.Has(engine.Reply) || method && !c.Args[0].Has(engine.Reply) {
		result.Taint |= engine.Volatile
	}
	if effects&(engine.Draws|engine.Delegates) != 0 {
		result.Taint |= c.mayDraw()
	}
	if effects&engine.Waits != 0 {
		c.mayWait()
	}
	c.expose(result.Taint)
	return c.guess(result)
}

// operateIntoField runs an operation that tells of its failure in a field of its result:
//
//	err := db.Create(&order).Error
func (c call) operateIntoField() []*state {
	fallible := c.on(c.State)
	fallible.Sig = &ir.Signature{Args: c.Sig.Args, Results: []ir.Type{{Kind: ir.Other}, {Kind: ir.Error}}}
	out := fallible.operate(Op{Kind: Remote, Name: ShortName(c.Name)})
	for _, st := range out {
		rest, err := st.Result.Parts[0], st.Result.Parts[1]
		st.Result = c.Alloc(st, c.Site, "", engine.RecordOf(rest, engine.Field{Name: c.Sig.ErrorField, Value: err}))
	}
	return out
}

// Dynamic implements [engine.World].
func (w *World) Dynamic(d *engine.Call, target *value, method string, args []*value) []*state {
	var iface ir.Type
	if method != "" && len(d.Sig.Args) > 0 {
		iface = d.Sig.Args[0]
	}
	c := call{d.To(iface.Name+"."+method, append([]*value{target}, args...)), w}
	if m, ok := c.Machine.Model(c.Name); ok {
		return m.Run(c.Call)
	}
	w.witnessed(c.Call)
	if out, served := c.serve(); served {
		return out
	}
	if target.Has(engine.Given) && (c.Sig.Fallible() || method == "" && reportsBack(c.Sig)) {
		c.stage().Deferrals++
	}
	switch {
	case Exchanges(c.Sig):
		return c.exchange(method)
	case writesToSocket(c.Name, c.Sig):
		return c.operate(Op{Kind: Remote, Name: ShortName(c.Name)})
	case iface.Kind == ir.Error || c.standard(iface.Name) && !c.Remote(c.Name):
		return c.standardCall()
	case c.halts(c.Name, c.Sig):
		return c.halt()
	case strings.HasPrefix(method, "Error") && makesError(c.Sig, method):
		return c.Returns(c.foreignError()) // a logger that returns what it has logged
	}
	if typ := c.soleSender(iface.Name, method); typ != "" {
		return d.Invoke(target.Boxed("*"+typ), method, args)
	}

	result := c.summary()
	if c.Sig.Fallible() && !guess.LocalMethod.Matches(method) && (!result.Has(engine.Reply) || c.scenario().Place(c.Call) == Watched) {
		return c.operate(c.dynamicOp(iface, method))
	}
	if !target.Has(engine.Reply) {
		result.ID, result.Taint = engine.Hash(result.ID, uint64(c.Epoch)), result.Taint|engine.Volatile|c.mayDraw()
		if len(args) == 0 && c.mayBeNext() {
			c.takeNext(result)
		}
	}
	if !target.Has(engine.Picked | engine.Reply) { // one of a list is an option or a listener
		c.mayWait()
	}
	c.expose(result.Taint)
	return c.guess(result)
}

// soleSender returns the type that an interface of the user's is taken to hold where that is not seen: the
// only one that has it, if the method sends. A type that is running wraps some other. It returns "" if there is none.
func (c call) soleSender(iface, method string) string {
	if method == "" || c.InHelper() || !c.Sig.Fallible() {
		return ""
	}
	types, ok := c.implementations[c.Name]
	if !ok {
		types = engine.Implementations(c.Program, iface, slices.Concat(c.Sig.Args, c.Sig.Results)...)
		c.implementations[c.Name] = types
	}
	if len(types) != 1 || c.EffectsOf(c.Named(types[0]+"."+method))&engine.Sends == 0 ||
		c.Site.Innermost(func(s *engine.Site) bool { return strings.HasPrefix(s.Func.Name, types[0]+".") }) != nil {
		return ""
	}
	return types[0]
}

// advances matches the methods whose names promise another result each time.
var advances = regexp.MustCompile(`Next|Pop|Pick|Choose|Select|Take|Rand|Read|Text|Dequeue|Shift|\.Get$|\.$`)

// mayBeNext reports whether a method that is given nothing returns what may be the next of some names.
func (c call) mayBeNext() bool {
	return len(c.Sig.Results) > 0 && c.Sig.Results[0].Kind == ir.String && c.matches(advances, "."+ir.Last(c.Name))
}

// takeNext makes a value that is still being made another one in each turn.
func (c call) takeNext(v *value) {
	v.ID, v.Moved = engine.Hash(v.ID, uint64(c.Epoch)), c.Move(c.Site, engine.Taken)
}

// mayDraw returns the taint of a result that may be a backoff's. One that is asked for
// by name is a setting, and so is one that is read once, before the first attempt.
func (c call) mayDraw() engine.Taint {
	has := func(k ir.Kind) bool {
		return slices.ContainsFunc(c.Sig.Args, func(t ir.Type) bool { return t.Kind == k })
	}
	if has(ir.Duration) || c.stage().watches() && !has(ir.String) {
		return perhapsDrawn
	}
	return 0
}

func (c call) dynamicOp(iface ir.Type, method string) Op {
	if method == "" {
		if field := c.calledField(); field != "" {
			return Op{Kind: Unseen, Name: field} // like a method, it may be anything
		}
		if slices.ContainsFunc(c.Sig.Args[min(1, len(c.Sig.Args)):], func(t ir.Type) bool { return t.Kind == ir.String || t.Kind == ir.Bytes }) {
			return Op{Kind: Unseen} // it is given something to work on, and so may only check that
		}
		if c.Digest(c.State, "", c.Args[1:]...).Key != nil {
			return Op{Kind: Unseen} // only a request has a key
		}
		return Op{Kind: Callback}
	}
	op := Op{Kind: Unseen, Name: ir.Last(iface.Name) + "." + method}
	path, _ := ir.Split(iface.Name)
	// What a dependency calls through an interface of its own is for its user to supply.
	if !c.Program.Own(path) && c.Frame.Package != path && c.Remote(c.Name) {
		op.Kind = Remote
	}
	return op
}

// calledField returns "T.F" if the call is of a func value in a field, and else "".
func (c call) calledField() string {
	if c.Site.Instr.Op != ir.CallValue {
		return ""
	}
	if field := c.Frame.FieldRead(c.Frame.Def(c.Site.Instr.Args[0])); field != "" {
		return ShortName(field)
	}
	return ""
}

// collectors are the methods that only hand over the result of the call that made their receiver.
var collectors = []string{"Err", "Error", "Result", "Scan", "Wait", "Bytes", "Int", "Int64", "Text"}

// operationName names a remote call as a reader would: "Client.Get" for client.Get(key).Result().
func (c call) operationName() string {
	if in := c.Site.Instr; in.Op == ir.Call && len(in.Args) > 0 && slices.Contains(collectors, ir.Last(c.Name)) {
		def := c.Frame.Def(in.Args[0])
		for def.Op == ir.FieldAddr {
			def = c.Frame.Def(def.Args[0])
		}
		if def.Op == ir.Call || def.Op == ir.Invoke {
			return ShortName(def.Callee())
		}
	}
	return ShortName(c.Name)
}

// summary is an unknown that depends on the callee and all its arguments.
func (c call) summary() *value {
	sum := c.Digest(c.State, c.Name, c.Args...)
	sum.Taint = sum.Taint&^(status|someSuccess|stream|engine.Uncapped) | engine.Hidden
	return sum
}

// guess returns unknown results. Unless the stage is open, a call that is not the watched operation is taken to succeed.
func (c call) guess(from *value) []*state {
	results := c.unknownResults(from)
	if n := len(results) - 1; c.Sig.Fallible() {
		switch s := c.stage(); {
		case s.Open, c.inSession():
		case from.Has(engine.Reply) && from.Has(engine.Hidden) && n == 0: // it checks the reply
			if !s.fails() {
				results[n] = engine.Zero
			}
		case s.Late && (c.mayBeCancelled() || n == 0 && c.past().Sent && c.Site.Instr.Op != ir.Call && from.Has(engine.Hidden)):
			results[n] = results[n].Tainted(engine.Volatile) // it may be a backoff that gives up
		default:
			succeed(results, c.Sig)
		}
	}
	return c.Returns(results...)
}

// inSession reports whether the call is in a loop that follows the success of
// the watched operation. Such a loop reads a connection until that fails.
func (c call) inSession() bool {
	s := c.stage()
	return s.Session && s.Outcome.Class == Success && c.past().Sent
}

func (c call) unknownResults(from *value) []*value {
	results := make([]*value, len(c.Sig.Results))
	for i := range results {
		results[i] = from.Copy()
		results[i].ID = engine.HashText(from.ID, strconv.Itoa(i))
	}
	return results
}

// succeed makes the results of a fallible call those of a success.
func succeed(results []*value, sig *ir.Signature) {
	for i, t := range sig.Results {
		results[i].NonZero = t.Kind == ir.Pointer || t.Kind == ir.Interface
	}
	results[len(results)-1] = engine.Zero
}

// mayBeCancelled reports whether the call is given a context that can end the watched cycle.
func (c call) mayBeCancelled() bool {
	for i, t := range c.Sig.Args {
		if t.Kind == ir.Context && i < len(c.Args) && c.canEnd(c.Args[i]) {
			return true
		}
	}
	return false
}

// chores matches the names of the methods that tidy up or keep count between attempts.
var chores = regexp.MustCompile(`^(Reset|Rewind|Clear|Close|Stop|Release|Unlock|Rollback|Inc|Incr|Increment|Add|Mark|Observe)$`)

// mayWait notes a call that could be a backoff out of sight. One that returns an object is not, nor is
// one that is given text or the request, unless it may also end the retry.
func (c call) mayWait() {
	informs := func(t ir.Type) bool {
		return t.Kind == ir.String || t.Kind == ir.List || t.Kind == ir.Bytes || t.Name == "*"+requestType
	}
	builds := func(t ir.Type) bool { return t.Kind != ir.Error && t.Kind != ir.Bool }
	paces := slices.ContainsFunc(c.Sig.Args, func(t ir.Type) bool { return t.Kind == ir.Context || t.Kind == ir.Duration })
	if place := c.scenario().Place(c.Call); place == Aside || place == Within && !paces || !paces && c.matches(chores, ir.Last(c.Name)) {
		return
	}
	decides := c.past().Sent && c.Sig.Fallible() && paces
	if (decides || !slices.ContainsFunc(c.Sig.Args, informs)) && !slices.ContainsFunc(c.Sig.Results, builds) {
		c.past().MayHaveWaited = true
	}
}

// expose hands the arguments to code out of sight, which may change what they point to.
func (c call) expose(t engine.Taint) {
	if path, _ := ir.Split(c.Name); guess.LogPackage.Matches(path) {
		return
	}
	t = t&(engine.Reply|engine.Volatile) | engine.Hidden
	for i, arg := range c.Args {
		var typ string
		if len(c.Args) == len(c.Sig.Args) {
			if c.Sig.Args[i].Kind == ir.List {
				continue
			}
			typ = c.Sig.Args[i].Name
		}
		c.refill(arg)
		switch {
		case typ == "*"+requestType:
			c.Obscure(c.State, c.Get(c.State, arg, requestHeader), t)
			c.refill(c.Get(c.State, arg, requestBody))
		case typ == "*"+responseType || typ == headerType && arg.Has(engine.Reply):
			c.stage().ReadsHint = true
		case arg.Kind == engine.Function:
			c.Escape(arg)
		case i == 0 && c.isMethod():
			c.Obscure(c.State, arg, t&^engine.Reply) // a client's settings are not the server's to change
		default:
			c.mayGuard(arg)
			c.Obscure(c.State, arg, t)
		}
	}
}

func (c call) isMethod() bool {
	_, name := ir.Split(c.Name)
	return strings.Contains(name, ".")
}
