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

// counts reports whether a variable or a field is stepped as the cycle turns.
func (c *Cycle) counts(v *types.Var) bool {
	if v == nil || !syntax.IsNumber(v.Type()) {
		return false
	}
	is := func(e ast.Expr) bool { return e != nil && syntax.Variable(c.Info, e) == v }
	if loop, ok := c.Loop.(*ast.RangeStmt); ok && is(loop.Key) {
		return true
	}
	steps := func(e *ast.BinaryExpr) bool { return (e.Op == token.ADD || e.Op == token.SUB) && is(e.X) }
	return syntax.Has(c.Body, func(s *ast.IncDecStmt) bool { return c.Contains(s.Pos()) && is(s.X) }) ||
		syntax.Has(c.Body, func(s *ast.AssignStmt) bool {
			return c.Contains(s.Pos()) && is(s.Lhs[0]) && (s.Tok == token.ADD_ASSIGN || s.Tok == token.SUB_ASSIGN || syntax.Has(s.Rhs[0], steps))
		}) ||
		slices.ContainsFunc(c.Recursions(), func(call *ast.CallExpr) bool { return syntax.Has(call, steps) })
}

// IsLimit reports whether a condition tests a counter or the clock.
func (c *Cycle) IsLimit(cond ast.Expr) bool {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		return c.IsLimit(e.X)
	case *ast.CallExpr:
		return slices.Contains([]string{"(time.Time).After", "(time.Time).Before"}, syntax.Callee(c.Info, e))
	case *ast.BinaryExpr:
		return e.Op.Precedence() == token.EQL.Precedence() && syntax.IsNumber(c.Info.TypeOf(e.X)) &&
			(syntax.Has(e, func(id *ast.Ident) bool { return c.counts(syntax.Variable(c.Info, id)) }) ||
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

// limitAfter reports whether a test of the limit follows a position, and may decide what the function
// does. Code that stops early would get past such a test as if it had succeeded.
func (c *Cycle) limitAfter(pos token.Pos) bool {
	return syntax.Has(c.Body, func(e ast.Expr) bool {
		if e.Pos() < pos || !c.IsLimit(e) {
			return false
		}
		return !c.idle(edit.Statement(c.PathTo(e)))
	})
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
		if cond == nil || cond.Pos() < c.Attempt.End() || c.Under(outcomes...).Decides(cond) == (model.Sides{}) {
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
	if slices.ContainsFunc(outcomes, func(o model.Outcome) bool { return c.Retry.Trials[o].Endless }) || c.limitAfter(c.Attempt.End()) {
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

// Turns returns the int that a loop's header raises by one each turn, and its first value. It returns nil if there is none.
func (c *Cycle) Turns() (counter *types.Var, first string) {
	switch loop := c.Loop.(type) {
	case *ast.ForStmt:
		start, starts := loop.Init.(*ast.AssignStmt)
		step, steps := loop.Post.(*ast.IncDecStmt)
		if starts && steps && step.Tok == token.INC && syntax.Variable(c.Info, start.Lhs[0]) == syntax.Variable(c.Info, step.X) {
			if value := c.Info.Types[start.Rhs[0]].Value; value != nil {
				counter, first = syntax.Variable(c.Info, step.X), value.String()
			}
		}
	case *ast.RangeStmt:
		if _, isSlice := c.Info.TypeOf(loop.X).Underlying().(*types.Slice); isSlice || syntax.IsNumber(c.Info.TypeOf(loop.X)) {
			counter, first = syntax.Variable(c.Info, loop.Key), "0"
		}
	}
	if counter == nil || !syntax.Is(counter.Type(), "int") || first != "0" && first != "1" || !c.Sees(c.Top().Pos(), counter) || c.assigns(c.Turn, counter) {
		return nil, ""
	}
	return counter, first
}

// assigns reports whether a variable or a field is changed within a node of the cycle.
func (c *Cycle) assigns(node ast.Node, v *types.Var) bool {
	is := func(e ast.Expr) bool { return c.Contains(e.Pos()) && syntax.Variable(c.Info, e) == v }
	return syntax.Has(node, func(s *ast.IncDecStmt) bool { return is(s.X) }) ||
		syntax.Has(node, func(s *ast.AssignStmt) bool { return slices.ContainsFunc(s.Lhs, is) })
}
