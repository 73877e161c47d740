package sim

import (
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

	if c.onTrial() && !exchanges(c.sig) {
		return c.operate(c.run.trial.op)
	}
	return c.descend(callee)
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
func (c *call) ask(recv *value, name string, result ir.Kind, args ...*value) *value {
	sig := &ir.Signature{Results: []ir.Type{{Kind: result}}}
	out := c.as(name, sig).on(c.st.clone()).invoke(recv, name, args)
	return first(resultOf(out), derive(name, recv).tainted(hidden))
}

// resultOf returns what a call gives on any of its paths, or nil if it never returns.
func resultOf(out []*state) (all *value) {
	for _, st := range out {
		all = join(all, st.result)
	}
	return all
}
