package cycle

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// RunsOut reports whether the cycle is a loop that its header ends when it is out of attempts, and
// nothing after the attempt looks at the count. A break then has the same effect.
func (c *Cycle) RunsOut(outcomes ...known.Outcome) bool {
	if slices.ContainsFunc(outcomes, func(o known.Outcome) bool { return c.Retry.Trials[o].Endless }) || c.heedsCount() || c.failsWithin(outcomes) {
		return false
	}
	if c.HasFault(c.Retry, "lostfailure") {
		return false // what follows the loop would take the break for a success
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
		return logs(c.Info, call) || syntax.MakesError(c.Info, call)
	}
	_, returned := edit.Statement(path).(*ast.ReturnStmt)
	return returned && !syntax.Has(edit.Statement(path), c.IsLimit)
}

// failsWithin reports whether a failure may be returned from within a loop that only a return of success follows.
// It is then no failure that the code expects to come out at the end.
func (c *Cycle) failsWithin(outcomes []known.Outcome) bool {
	if c.Loop == nil || !c.returnsError() {
		return false
	}
	sequel := slices.DeleteFunc(slices.Clone(c.Sequel()), c.skippable)
	if len(sequel) == 0 {
		return false
	}
	last, ok := sequel[0].(*ast.ReturnStmt)
	flow := c.Under(outcomes...)
	return ok && len(last.Results) > 0 && c.Info.Types[last.Results[len(last.Results)-1]].IsNil() &&
		syntax.Has(c.Turn, func(ret *ast.ReturnStmt) bool { return ret.Pos() > c.Attempt.End() && flow.Runs(ret) && c.Fails(ret) })
}
