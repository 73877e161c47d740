package cycle

import (
	"go/ast"

	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// An Exit is what a wait does once its context has ended.
type Exit uint8

// The exits.
const (
	ReturnCause Exit = iota // return the context's error
	CarryOn                 // go on, to the retry's own check of the context
	BreakLoop               // leave the loop, as when the attempts have run out
	Quit                    // return from a function that has no results
)

// Exits lists those that the cycle's function can spell, the plainest first. The check of the fix decides among them.
func (c *Cycle) Exits() (exits []Exit) {
	if c.ReturnsError() {
		exits = append(exits, ReturnCause)
	}
	if c.Signature.Results().Len() == 0 {
		exits = append(exits, Quit)
	}
	if c.asksContext() {
		exits = append(exits, CarryOn)
	}
	if c.Loop != nil {
		exits = append(exits, BreakLoop)
	}
	return exits
}

// asksContext reports whether the cycle looks for the end of a context by itself.
func (c *Cycle) asksContext() bool {
	return syntax.Has(c.Body, func(call *ast.CallExpr) bool {
		callee := syntax.Callee(c.Info, call)
		return c.Contains(call.Pos()) && (callee == "(context.Context).Done" || callee == "(context.Context).Err")
	})
}

// Cancel spells an exit at a point, given the context's error. It returns "" for CarryOn.
func (c *Cycle) Cancel(exit Exit, p edit.Point, cause string, inSelect bool) string {
	switch {
	case exit == ReturnCause:
		return c.Return(p.Pos(), cause)
	case exit == Quit:
		return "return"
	case exit == BreakLoop && inSelect:
		return "break " + c.label()
	case exit == BreakLoop:
		return c.Break(p)
	}
	return ""
}
