package sim

import (
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
)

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
