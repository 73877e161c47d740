package cycle

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/model"
	"github.com/retrylint/retrylint/internal/syntax"
)

// IsLimit reports whether a condition tests a counter or the clock.
func (c *Cycle) IsLimit(cond ast.Expr) bool {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		return c.IsLimit(e.X)
	case *ast.Ident:
		v := syntax.Variable(c.Info, e)
		return c.tracks(v) && !syntax.IsNumber(v.Type())
	case *ast.CallExpr:
		return slices.Contains([]string{"(time.Time).After", "(time.Time).Before"}, syntax.Callee(c.Info, e))
	case *ast.BinaryExpr:
		return e.Op.Precedence() == token.EQL.Precedence() && syntax.IsNumber(c.Info.TypeOf(e.X)) &&
			(syntax.Has(e, func(id *ast.Ident) bool { return c.tracks(syntax.Variable(c.Info, id)) }) ||
				syntax.Has(e, func(call *ast.CallExpr) bool { return syntax.Callee(c.Info, call) == "time.Since" }))
	}
	return false
}

// asksLimit is IsLimit, but also holds for a call that is told the count.
func (c *Cycle) asksLimit(cond ast.Expr) bool {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		return c.asksLimit(e.X)
	case *ast.CallExpr:
		return c.IsLimit(e) || slices.ContainsFunc(e.Args, func(arg ast.Expr) bool { return c.counts(syntax.Variable(c.Info, arg)) })
	}
	return c.IsLimit(cond)
}

// paces reports whether a condition asks an object for another turn, as b.Next() does, and nothing asks it after the loop.
func (c *Cycle) paces(cond ast.Expr) bool {
	call, ok := cond.(*ast.CallExpr)
	if !ok || len(call.Args) > 0 || syntax.Root(call.Fun) == nil || edit.Contains(call, c.Attempt.Lparen) {
		return false
	}
	pacer := syntax.Variable(c.Info, syntax.Root(call.Fun))
	return pacer != nil && !syntax.Has(c.Body, func(id *ast.Ident) bool { return id.Pos() > c.Attempt.End() && syntax.Variable(c.Info, id) == pacer })
}

// heedsCount reports whether what follows the attempt may act on the count or the clock.
// Code that stops early would get past that as if it had succeeded.
func (c *Cycle) heedsCount() bool {
	return syntax.Has(c.Body, func(e ast.Expr) bool {
		if e.Pos() < c.Attempt.End() {
			return false
		}
		if id, ok := e.(*ast.Ident); ok && !c.Contains(e.Pos()) && c.counts(syntax.Variable(c.Info, id)) {
			return !c.onlyTells(id)
		}
		return c.IsLimit(e) && !c.idle(edit.Statement(c.PathTo(e)))
	})
}

// onlyTells reports whether a use of a count does no more than put it in a log, an error or a result.
func (c *Cycle) onlyTells(use *ast.Ident) bool {
	path := c.PathTo(use)
	if call := edit.Innermost[*ast.CallExpr](path[:slices.Index(path, c.Node)]); call != nil {
		return c.logs(call) || syntax.MakesError(c.Info, call)
	}
	_, returned := edit.Statement(path).(*ast.ReturnStmt)
	return returned && !syntax.Has(edit.Statement(path), c.IsLimit)
}

// A Cap is a condition, after the attempt, by which the cycle stops when it is out of attempts or of time.
type Cap struct {
	Cond ast.Expr
	// Stops is the value that the condition has then.
	Stops bool
	// Then is what runs then, if the condition is true.
	Then ast.Node
}

// Cap returns the cap that each turn passes under some outcomes.
func (c *Cycle) Cap(outcomes ...model.Outcome) (found Cap, ok bool) {
	flow := c.Under(outcomes...)
	for node := range syntax.Nodes[ast.Stmt](c.Turn) {
		var cond ast.Expr
		var then ast.Node = node
		switch n := node.(type) {
		case *ast.IfStmt:
			cond, then = n.Cond, n.Body
		case *ast.CaseClause:
			if len(n.List) == 1 {
				cond = n.List[0]
			}
		}
		if cond == nil || cond.Pos() < c.Attempt.End() || flow.Decides(cond) != either {
			continue
		}
		for _, form := range []struct {
			op    token.Token
			stops bool
		}{{token.LOR, true}, {token.LAND, false}} {
			forced := map[ast.Expr]model.Sides{cond: {True: form.stops, False: !form.stops}}
			stopped := c.trace(c.Func, forced, outcomes)
			if slices.ContainsFunc(syntax.Operands(cond, form.op), c.asksLimit) && len(c.Rounds(stopped)) == 0 && !c.retests(cond, stopped) {
				return Cap{cond, form.stops, then}, true
			}
		}
	}
	return Cap{}, false
}

// retests reports whether a flow goes on from one test of the limit to another.
func (c *Cycle) retests(cond ast.Expr, flow Flow) bool {
	return syntax.Has(c.Body, func(e ast.Expr) bool {
		return e.Pos() > cond.End() && c.IsLimit(e) && flow.Runs(edit.Statement(c.PathTo(e)))
	})
}

// RunsOut reports whether the cycle is a loop that its header ends when it is out of attempts, and
// nothing after the attempt looks at the count. A break then has the same effect.
func (c *Cycle) RunsOut(outcomes ...model.Outcome) bool {
	if slices.ContainsFunc(outcomes, func(o model.Outcome) bool { return c.Retry.Trials[o].Endless }) || c.heedsCount() {
		return false
	}
	switch loop := c.Loop.(type) {
	case *ast.ForStmt:
		return loop.Cond != nil && slices.ContainsFunc(syntax.Operands(loop.Cond, token.LAND), func(e ast.Expr) bool { return c.IsLimit(e) || c.paces(e) })
	case *ast.RangeStmt:
		_, receives := c.Info.TypeOf(loop.X).Underlying().(*types.Chan)
		return !receives
	}
	return false
}
