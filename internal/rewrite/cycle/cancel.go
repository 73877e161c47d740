package cycle

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// Cancel spells what a wait at a point does once its context has ended, given the context and its error. The statement
// can stand in a select, if need be. It is "" if the cycle will notice by itself. Cancel fails if there is no safe way.
//
// The callers of a function that gives up with an error of its own may test for that, so they must go on getting it.
func (c *Cycle) Cancel(p edit.Point, ctx, cause string, inSelect bool) (stmt string, ok bool) {
	switch exit := c.ownExit(p, ctx); {
	case exit != nil && (!c.CanReturn(p) || !c.returnsCause(exit, ctx)):
		return "", true
	case c.CanReturn(p) && (exit != nil || !c.hasOwnError()):
		return c.Return(p.Pos(), cause), true
	case c.canBreak(p) && inSelect:
		return "break " + c.label(), true
	case c.canBreak(p):
		return c.Break(p), true
	}
	return "return", c.canQuit(p)
}

// ownExit returns the loop, the if or the case by which the cycle stops on the end of a context, if each turn from a point comes to it.
func (c *Cycle) ownExit(p edit.Point, ctx string) ast.Stmt {
	asks := func(node ast.Node) bool {
		return node != nil && syntax.Has(node, func(e *ast.SelectorExpr) bool {
			return (e.Sel.Name == "Err" || e.Sel.Name == "Done") && c.Text(e.X) == ctx
		})
	}
	if loop, ok := c.Loop.(*ast.ForStmt); ok && asks(loop.Cond) {
		return loop
	}
	jumps := slices.ContainsFunc(p.After(), func(stmt ast.Stmt) bool { _, ok := stmt.(*ast.BranchStmt); return ok })
	for stmt := range syntax.Nodes[ast.Stmt](c.Turn) {
		var body []ast.Stmt
		switch s := stmt.(type) {
		case *ast.IfStmt:
			if asks(s.Init) || asks(s.Cond) {
				body = s.Body.List
			}
		case *ast.CommClause:
			if asks(s.Comm) {
				body = s.Body
			}
		}
		if body == nil || !c.Contains(stmt.Pos()) || !edit.Contains(c.PointBefore(stmt).Owner, p.Pos()) || jumps && stmt.Pos() > p.Pos() {
			continue
		}
		jump, isJump := body[len(body)-1].(*ast.BranchStmt)
		if _, returns := body[len(body)-1].(*ast.ReturnStmt); returns || isJump && c.Leaves(jump) {
			return stmt
		}
	}
	return nil
}

// returnsCause reports whether an exit does nothing but log, and return the context's error.
func (c *Cycle) returnsCause(exit ast.Stmt, ctx string) bool {
	body, cause := edit.Statements(exit), ctx+".Err()"
	if check, ok := exit.(*ast.IfStmt); ok {
		body = check.Body.List
		if init, ok := check.Init.(*ast.AssignStmt); ok && c.Text(init.Rhs[0]) == cause {
			cause = c.Text(init.Lhs[0])
		}
	}
	if body = slices.DeleteFunc(slices.Clone(body), c.Logs); len(body) != 1 {
		return false
	}
	ret, ok := body[0].(*ast.ReturnStmt)
	if !ok || len(ret.Results) == 0 {
		return false
	}
	last := len(ret.Results) - 1
	carriesWork := func(e ast.Expr) bool {
		v := syntax.Variable(c.Info, e)
		return v != nil && !slices.Contains(c.Results(), v)
	}
	return c.Text(ret.Results[last]) == cause && !slices.ContainsFunc(ret.Results[:last], carriesWork)
}

// hasOwnError reports whether the function gives up with a sentinel, or with an error of a type that it picks.
func (c *Cycle) hasOwnError() bool {
	flow, end := c.Under(c.Retry.Outcomes...), c.endOfFailure()
	givesUp := func(ret *ast.ReturnStmt) bool {
		return c.Loop == nil || !c.Contains(ret.Pos()) || slices.ContainsFunc(c.PathTo(ret), func(node ast.Node) bool {
			check, ok := node.(*ast.IfStmt)
			_, isCase := node.(*ast.CaseClause)
			return isCase || ok && syntax.Has(check.Cond, c.asksLimit)
		})
	}
	recasts := func(s *ast.AssignStmt) bool {
		return c.Loop != nil && c.end < s.Pos() && s.Pos() < end && syntax.Is(c.Info.TypeOf(s.Lhs[0]), syntax.Error) && c.HasIdentity(s.Rhs[0])
	}
	return syntax.Has(c.Body, recasts) || syntax.Has(c.Body, func(ret *ast.ReturnStmt) bool {
		return c.Attempt.End() < ret.Pos() && ret.Pos() < end && len(ret.Results) > 0 &&
			flow.Runs(ret) && givesUp(ret) && c.HasIdentity(ret.Results[len(ret.Results)-1])
	})
}

// endOfFailure returns the position that a failed retry does not get past: the end of the
// check that follows its loop and leaves on the attempt's error, or else that of the function.
func (c *Cycle) endOfFailure() token.Pos {
	if c.Loop != nil {
		for _, stmt := range c.Sequel() {
			if err := c.Result(stmt.Pos(), syntax.Error); err != nil && syntax.LeavesIf(stmt, err.Name()+" != nil") {
				return stmt.End()
			}
		}
	}
	return c.Body.End()
}

// HasIdentity reports whether an error is, or wraps, a package's variable or a value of a concrete type, which errors.Is or errors.As can find.
func (c *Cycle) HasIdentity(err ast.Expr) bool {
	return syntax.Has(err, func(e ast.Expr) bool {
		v, typ := syntax.Variable(c.Info, e), c.Info.TypeOf(e)
		return syntax.IsError(typ) && !c.Info.Types[e].IsNil() && (!types.IsInterface(typ) || v != nil && v.Kind() == types.PackageVar)
	})
}

func (c *Cycle) canBreak(p edit.Point) bool {
	return p.Pos() > c.Attempt.End() && c.RunsOut(c.Retry.Outcomes...) && c.endsTurn(p)
}

// canQuit reports whether the function has no results, and nothing to do but its loop.
func (c *Cycle) canQuit(p edit.Point) bool {
	return c.Signature.Results().Len() == 0 && c.Loop != nil && c.PointBefore(c.Start).Owner == c.Body && len(c.Sequel()) == 0 && c.skipsNothing(p)
}

// endsTurn reports whether nothing of weight lies between a point and the next turn.
func (c *Cycle) endsTurn(p edit.Point) bool {
	flow := c.Under(c.Retry.Outcomes...)
	return slices.Contains(c.Stops(flow), p) || slices.Contains(c.Rounds(flow), p)
}
