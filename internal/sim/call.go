package sim

import (
	"regexp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
)

// A call is one call being run, on one path.
type call struct {
	*Machine
	fr   *frame
	site *Site
	st   *state
	name string // of the callee, once it is known
	args []*value
	sig  *ir.Signature
}

const (
	maxDepth  = 16 // how many calls deep the machine looks
	maxNested = 2  // how many of them may be of one function
)

// forking runs a call or a select. Each path that goes on has its result set.
func (m *Machine) forking(fr *frame, in *ir.Instr, st *state) []*state {
	c := &call{Machine: m, fr: fr, site: fr.site(in), st: st, args: fr.operands(st, in.Args), sig: in.Call}
	switch {
	case in.Op == ir.Select:
		return c.selection()
	case in.Mode&ir.Deferred != 0 && c.args[0].kind != function:
		return c.returns()
	case in.Mode&ir.Go != 0:
		return c.spawn()
	}
	return c.dispatch()
}

func (c *call) dispatch() []*state {
	switch in := c.site.Instr; in.Op {
	case ir.Invoke:
		return c.invoke(c.args[0], in.Name, c.args[1:])
	case ir.CallValue:
		return c.apply(c.args[0], c.args[1:])
	default:
		return c.static(in.Name, c.args)
	}
}

// returns ends a call on its one path.
func (c *call) returns(results ...*value) []*state {
	c.st.result = tupleOf(results...)
	return []*state{c.st}
}

// on returns the same call on another path.
func (c *call) on(st *state) *call {
	d := *c
	d.st = st
	return &d
}

// as returns a call, made on behalf of this one, of a function with another signature.
func (c *call) as(role string, sig *ir.Signature) *call {
	d, site := *c, *c.site
	site.id = hashText(site.id, role)
	d.site, d.sig = &site, sig
	return &d
}

// eachAlt runs f for each value that v may be, other than nil, on a path of its own.
func (c *call) eachAlt(v *value, f func(c *call, alt *value) []*state) (out []*state) {
	if v.kind != choice {
		return f(c, v)
	}
	for _, alt := range v.parts {
		if !alt.isZero() {
			out = append(out, f(c.on(c.st.clone()), alt)...)
		}
	}
	return out
}

// apply calls a func value.
func (c *call) apply(fn *value, args []*value) []*state {
	return c.eachAlt(fn, func(c *call, fn *value) []*state {
		if fn.kind != function {
			return c.dynamic(fn, "", args)
		}
		c.run.survey.called(fn)
		if callee := c.named(fn.str); callee != nil && callee.IsLiteral() {
			return c.static(fn.str, slices.Concat(args, fn.parts))
		}
		if len(fn.parts) == 1 && fn.parts[0].typ != "" && c.named(fn.str) == nil {
			return c.invoke(fn.parts[0], ir.Last(fn.str), args) // a method value of an interface
		}
		return c.static(fn.str, slices.Concat(fn.parts, args))
	})
}

// invoke calls a method of a value in an interface.
func (c *call) invoke(recv *value, name string, args []*value) []*state {
	return c.eachAlt(recv, func(c *call, recv *value) []*state {
		if recv.typ == "" {
			return c.dynamic(recv, name, args)
		}
		typ, isPointer := strings.CutPrefix(recv.typ, "*")
		method, has := c.method(recv.typ, name)
		if recv.kind != thing {
			recv = recv.boxed("")
		}
		switch {
		case has == yes && method.Field != "":
			return c.invoke(c.embedded(recv, isPointer, method), name, args)
		case has == yes && isPointer && !method.Pointer:
			recv = c.peek(c.st, recv)
		}
		return c.static(typ+"."+name, append([]*value{recv}, args...))
	})
}

// embedded returns, in an interface, the field from which a method is promoted.
func (c *call) embedded(recv *value, isPointer bool, method ir.Method) *value {
	var inner *value
	switch {
	case !isPointer:
		inner = c.field(recv, method.Field).sharp()
	case method.Type.Kind == ir.Struct:
		return within(recv, method.Field).boxed("*" + method.Type.Name)
	default:
		inner = c.get(c.st, recv, method.Field)
	}
	if method.Type.Kind.Boxed() {
		return inner
	}
	return inner.boxed(method.Type.Name)
}

// static calls a function by name.
func (c *call) static(name string, args []*value) []*state {
	d := *c
	c, d.name, d.args = &d, name, args
	if n, ok := c.native(name); ok {
		return n.run(c)
	}
	callee := c.named(name)
	if callee == nil || len(args) != len(callee.Params)+callee.Captures {
		return c.opaque(nil)
	}
	if c.reenter(c, callee, args) {
		return nil
	}

	r := c.run
	if c.onTrial() && !exchanges(c.sig) {
		return c.operate(r.trial.op)
	}
	if s := r.survey; s != nil && fallible(c.sig) && c.prog.Own(c.fr.pkg) && !c.prog.Own(callee.pkg) {
		defer c.enfold(callee, len(s.ops), c.on(c.st.clone()))
	}
	if c.primes() {
		r.cycles++
		defer func() { r.cycles-- }()
	}
	switch wanted := c.wanted(callee); {
	case callee.sealed, c.fr.depth >= maxDepth, c.fr.running(callee) >= maxNested, r.steps > r.limit/2 && (r.trial == nil || !wanted):
		return c.opaque(callee)
	case wanted:
		defer func(end int) { r.helperEnd = end }(r.helperEnd)
		r.helperEnd = 0
	case callee.costly, r.harvest != nil && fallible(c.sig) && c.traitsOf(callee)&sends != 0 && len(c.sig.Results) == 1, c.logs(callee), c.digests(), c.strays(callee), r.helperEnd > 0 && r.steps > r.helperEnd:
		return c.opaque(callee)
	case r.helperEnd == 0:
		return c.help(callee)
	}
	return c.enter(callee)
}

// enfold makes one operation of a call into a dependency, in place of those
// that a survey has found in it, unless it has seen through to a request or to the user's code.
func (c *call) enfold(callee *code, first int, before *call) {
	s := c.run.survey
	// One that is handed no code calls the user's only as a hook, such as a dialer, unless it does so in a loop.
	plain := !slices.ContainsFunc(callee.Params, isBehaviour)
	looped := func(site *Site) bool { return site.Package() == callee.pkg && site.Loops() > 0 }
	seenThrough := func(op Op) bool {
		return op.Kind == HTTP || c.prog.Own(op.Site.Package()) && (!plain || slices.ContainsFunc(op.Site.Path(), looped))
	}
	if len(s.ops) == first || slices.ContainsFunc(s.ops[first:], seenThrough) {
		return
	}
	if s.ops = s.ops[:first]; c.remote(c.name) {
		callee.sealed = plain && c.traitsOf(callee)&sends != 0
		before.operate(Op{Kind: Remote, Name: shortName(c.name)})
	}
}

// help runs a callee that leads to no operation of interest, within a limit of its own.
func (c *call) help(callee *code) []*state {
	r, before := c.run, c.on(c.st.clone())
	limit := r.limit
	r.helperEnd, r.limit = r.steps+helperSteps, min(limit, r.steps+2*helperSteps)
	out := c.enter(callee)
	gaveUp := r.exhausted() || r.harvest != nil && len(out) == 0
	callee.costly = r.steps <= limit && gaveUp || r.steps > r.helperEnd && c.traitsOf(callee)&waits == 0 && !slices.ContainsFunc(c.sig.Results, isReference)
	r.helperEnd, r.limit = 0, limit
	if gaveUp {
		return before.opaque(callee)
	}
	return out
}

// wanted reports whether a call may lead to an operation that this run is about.
func (c *call) wanted(callee *code) bool {
	switch r := c.run; {
	case r.trial != nil:
		return r.trial.route[c.site.id]
	case r.survey != nil && r.helperEnd == 0:
		// No survey of the callee itself can have seen what a func value or an interface leads to here.
		t := c.traitsOf(callee)
		indirect := c.site.Instr.Op != ir.Call && t&sends != 0 || exchanges(c.sig)
		return c.prog.Open(callee.Func) || (r.cycles > 0 || indirect) && t&operates != 0
	}
	return false
}

// mayHalt matches the names of those logging functions that may be the ones to end the process.
var mayHalt = regexp.MustCompile(`(?i)fatal|panic|exit|die|err|must|check|assert|abort|fail`)

// logs reports whether a call looks like Printf and can have no effect that matters.
func (c *call) logs(callee *code) bool {
	n := len(callee.Params)
	return len(c.sig.Results) == 0 && n > 0 && callee.Params[n-1] == ir.Type{Kind: ir.List} &&
		c.traitsOf(callee)&(sends|waits) == 0 && (c.traitsOf(callee)&halts == 0 || !mayHalt.MatchString(ir.Last(callee.Name))) &&
		!slices.ContainsFunc(callee.Params[1:], isReference)
}

// digests reports whether a survey, outside any cycle, calls something to deal with a response.
func (c *call) digests() bool {
	return c.run.survey != nil && c.run.cycles == 0 &&
		slices.ContainsFunc(c.sig.Args, func(t ir.Type) bool { return t.Name == "*"+responseType })
}

// primes reports whether a call may make the first attempt of a loop further down in its function.
func (c *call) primes() bool {
	if c.run.survey == nil || c.run.cycles > 0 || c.run.helperEnd > 0 || !c.fr.looping {
		return false
	}
	for _, head := range c.fr.Blocks {
		for _, b := range head.Loop {
			if slices.ContainsFunc(c.fr.Blocks[b].Instrs, func(in ir.Instr) bool { return in.Op == c.site.Instr.Op && in.Name == c.site.Instr.Name }) {
				return true
			}
		}
	}
	return false
}

// strays reports whether a survey, outside any cycle, calls an operation that gives it nothing to send with.
func (c *call) strays(callee *code) bool {
	return c.run.survey != nil && c.run.cycles == 0 && !c.fr.first().looping && c.traitsOf(callee)&operates != 0 && fallible(c.sig) && !exchanges(c.sig) &&
		!slices.ContainsFunc(callee.Params, isBehaviour) &&
		!slices.ContainsFunc(c.sig.Results, func(t ir.Type) bool { return !t.Kind.Scalar() && t.Kind != ir.Error && t.Kind != ir.Bytes })
}

func isReference(t ir.Type) bool { return t.Kind == ir.Pointer || t.Kind == ir.Map }

// isBehaviour reports whether an argument may bring code of the caller's with it.
func isBehaviour(t ir.Type) bool {
	return t.Kind == ir.Function || t.Kind == ir.Interface || t.Kind == ir.List || t.Name == "*"+requestType
}

// enter runs the body of the callee.
func (c *call) enter(callee *code) []*state {
	regs := c.st.regs
	c.st.regs = registersOf(c.args)
	out := c.runFrame(newFrame(callee, c.fr, c.site, c.args), c.st)
	for i, st := range out {
		if st.regs = regs; i > 0 {
			st.regs = regs.clone()
		}
	}
	return out
}

// ask calls a method for its one result alone, and drops its effects.
func (c *call) ask(recv *value, name string, result ir.Kind, args ...*value) (answer *value) {
	sig := &ir.Signature{Results: []ir.Type{{Kind: result}}}
	for _, st := range c.as(name, sig).on(c.st.clone()).invoke(recv, name, args) {
		answer = join(answer, st.result)
	}
	if answer == nil {
		return derive(name, recv).tainted(hidden)
	}
	return answer
}

// spawn starts a goroutine. Only one that runs the operation on trial is waited for.
func (c *call) spawn() []*state {
	if t := c.run.trial; t != nil && t.route[c.site.id] {
		if out := c.on(c.st.clone()).dispatch(); len(out) > 0 {
			return out
		}
	} else if c.run.survey != nil {
		c.surveyGoroutine()
	}
	if c.site.Instr.Op == ir.CallValue {
		c.escape(c.args[0])
	}
	return c.returns()
}

// surveyGoroutine follows a goroutine. What it does is no part of the cycles around it, unless its starter waits for it.
func (c *call) surveyGoroutine() {
	if r, s := c.run, c.run.survey; !c.awaited() {
		cycles, before := r.cycles, s.mark()
		defer func() { r.cycles, s.ops, s.deferrals = cycles, s.ops[:before.ops], before.deferrals }()
		r.cycles = 0
	}
	c.on(c.st.clone()).dispatch()
}

// awaited reports whether the function that starts a goroutine may go on to wait for it.
func (c *call) awaited() bool {
	reports := func(t ir.Type) bool {
		return t.Kind == ir.Chan || t.Kind == ir.Signal || t.Kind == ir.Function || t.Name == "*sync.WaitGroup"
	}
	if !slices.ContainsFunc(c.sig.Args, reports) {
		return false
	}
	for in := range c.fr.Instrs() {
		if in.Op == ir.Select || in.Op == ir.Receive || in.IsCall() && ir.Last(in.Name) == "Wait" {
			return true
		}
	}
	return false
}

// escape notes that a function literal may run at any time, and set the variables that it captures.
func (c *call) escape(fn *value) {
	if fn.kind != function {
		return
	}
	callee := c.named(fn.str)
	if callee == nil || len(fn.parts) != callee.Captures {
		return
	}
	for in := range callee.Instrs() {
		if in.Op == ir.Store {
			if i := int(in.Args[0]) - len(callee.Params); 0 <= i && i < callee.Captures {
				c.obscure(c.st, fn.parts[i], hidden|volatile)
			}
		}
	}
}
