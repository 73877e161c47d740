package cycle

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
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
			(c.measuresList(e) || syntax.Has(e, func(id *ast.Ident) bool { return c.tracks(syntax.Variable(c.Info, id)) }) ||
				syntax.Has(e, func(call *ast.CallExpr) bool { return syntax.Callee(c.Info, call) == "time.Since" }))
	}
	return false
}

// measuresList reports whether a comparison asks how long a list has grown as the cycle turns, and not just whether it is empty.
func (c *Cycle) measuresList(test *ast.BinaryExpr) bool {
	length, ok := test.X.(*ast.CallExpr)
	return ok && types.ExprString(length.Fun) == "len" && types.ExprString(test.Y) != "0" && c.appends(syntax.Variable(c.Info, length.Args[0]))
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

// A Cap is a condition, after the attempt, by which the cycle stops when it is out of attempts or of time.
type Cap struct {
	Cond ast.Expr
	// Stops is the value that the condition has then.
	Stops bool
	// Then is what runs then, if the condition is true.
	Then ast.Node
}

// Cap returns the cap that each turn passes under some outcomes.
func (c *Cycle) Cap(outcomes ...known.Outcome) (found Cap, ok bool) {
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
			forced := map[ast.Expr]retry.Sides{cond: {True: form.stops, False: !form.stops}}
			stopped := trace(c.Retry, c.Func, forced, outcomes)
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
