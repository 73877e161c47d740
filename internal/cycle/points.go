package cycle

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/model"
	"github.com/retrylint/retrylint/internal/syntax"
)

// Rounds returns the points at which a flow goes round again: before a continue, a goto or
// a recursive call, and at the end of a loop's body.
func (c *Cycle) Rounds(flow Flow) (points []edit.Point) {
	for jump := range syntax.Nodes[*ast.BranchStmt](c.Turn) {
		if c.Contains(jump.Pos()) && c.repeats(jump) {
			points = append(points, c.PointBefore(jump))
		}
	}
	for _, call := range c.Recursions() {
		points = append(points, c.PointBefore(call))
	}
	if c.Loop != nil {
		points = append(points, edit.End(c.Turn))
	}
	return slices.DeleteFunc(points, func(p edit.Point) bool { return !flow.Passes(p) })
}

// Leaves reports whether a jump within the cycle goes out of it.
func (c *Cycle) Leaves(jump *ast.BranchStmt) bool {
	switch {
	case jump.Tok == token.FALLTHROUGH || c.repeats(jump):
		return false
	case jump.Label != nil:
		return c.labels(jump.Label) || !c.Contains(c.Info.Uses[jump.Label].Pos())
	}
	to := syntax.Target(jump.Tok, c.PathTo(jump))
	return to == c.Loop || !c.Contains(to.Pos())
}

func (c *Cycle) repeats(jump *ast.BranchStmt) bool {
	switch {
	case jump.Label != nil:
		return jump.Tok != token.BREAK && c.labels(jump.Label)
	case jump.Tok == token.CONTINUE && c.Loop == nil:
		return c.Start != nil && syntax.Target(jump.Tok, c.PathTo(jump)) == syntax.Unlabelled(c.Start) && edit.Contains(c.Start, c.Attempt.Pos())
	}
	return jump.Tok == token.CONTINUE && syntax.Target(jump.Tok, c.PathTo(jump)) == c.Loop
}

// Stops returns the points at which a flow that is about to go round could stop instead.
// At each the failure has been dealt with, and if possible the wait is still to come.
func (c *Cycle) Stops(flow Flow) (points []edit.Point) {
	for _, round := range c.Rounds(flow) {
		for _, p := range c.aheadOfWait(round, flow) {
			if !slices.Contains(points, p) {
				points = append(points, p)
			}
		}
	}
	return points
}

// aheadOfWait moves a point up over the wait, if nothing of weight lies between them.
func (c *Cycle) aheadOfWait(p edit.Point, flow Flow) []edit.Point {
	best := []edit.Point{p}
	for i, stmt := range slices.Backward(p.Before()) {
		if !c.idle(stmt) {
			if ends := c.branchEnds(stmt, flow); len(ends) > 0 && (c.waitsIn(stmt) || c.scopesResults(stmt)) {
				return ends
			}
			return best
		}
		if c.waitsIn(stmt) {
			best = []edit.Point{{Owner: p.Owner, Index: i}}
		}
	}
	if clause, ok := p.Owner.(*ast.CommClause); ok {
		if wait := edit.Statement(c.PathTo(clause)); c.isWait(wait) {
			return []edit.Point{c.PointBefore(wait)}
		}
	}
	return best
}

// scopesResults reports whether the attempt's results cannot be named after a statement.
func (c *Cycle) scopesResults(stmt ast.Stmt) bool {
	return slices.ContainsFunc(c.Results(), func(v *types.Var) bool { return v != nil && edit.Contains(stmt, v.Pos()) })
}

// branchEnds returns the stops within an if or a switch, if a flow can only get past it through the end of a branch.
func (c *Cycle) branchEnds(stmt ast.Stmt, flow Flow) (points []edit.Point) {
	var branches []ast.Node
	switch s := stmt.(type) {
	case *ast.BlockStmt:
		branches = []ast.Node{s}
	case *ast.IfStmt:
		if branches = []ast.Node{s.Body}; flow.Decides(s.Cond).False {
			if points = c.branchEnds(s.Else, flow); points == nil {
				return nil
			}
		}
	case *ast.SwitchStmt:
		jumps := func(jump *ast.BranchStmt) bool { return jump.Tok == token.BREAK || jump.Tok == token.FALLTHROUGH }
		if syntax.Has(s, jumps) || !syntax.Has(s, func(clause *ast.CaseClause) bool {
			return clause.List == nil && slices.Contains(s.Body.List, ast.Stmt(clause))
		}) {
			return nil
		}
		for _, clause := range s.Body.List {
			branches = append(branches, clause)
		}
	}
	for _, branch := range branches {
		if end := edit.End(branch); flow.Passes(end) {
			points = append(points, c.aheadOfWait(end, flow)...)
		}
	}
	return points
}

// idle reports whether a statement only waits, logs or keeps count, so that a retry which stops can skip it.
func (c *Cycle) idle(stmt ast.Stmt) bool {
	switch s := stmt.(type) {
	case nil, *ast.IncDecStmt, *ast.EmptyStmt:
		return true
	case *ast.BlockStmt:
		return c.allIdle(s.List)
	case *ast.IfStmt:
		return c.idle(s.Init) && (c.isWait(s) || c.idle(s.Body) && c.idle(s.Else))
	case *ast.AssignStmt:
		counts := func(e ast.Expr) bool { t := c.Info.TypeOf(e); return t != nil && syntax.IsNumber(t) }
		return c.isWait(s) || !slices.ContainsFunc(s.Lhs, func(e ast.Expr) bool { return !counts(e) }) &&
			!edit.Contains(s, c.Attempt.Pos()) && !syntax.Has(s, func(e *ast.SelectorExpr) bool { return e.Sel.Name == "StatusCode" })
	case *ast.ExprStmt:
		call, ok := s.X.(*ast.CallExpr)
		return c.isWait(s) || ok && c.logs(call)
	}
	return c.isWait(stmt)
}

func (c *Cycle) allIdle(list []ast.Stmt) bool {
	return !slices.ContainsFunc(list, func(stmt ast.Stmt) bool { return !c.idle(stmt) })
}

var logging = regexp.MustCompile(`^(Print|Log|Debug|Info|Warn|Error)(f|ln|w|Context)?$`)

func (c *Cycle) logs(call *ast.CallExpr) bool {
	fn, ok := typeutil.Callee(c.Info, call).(*types.Func)
	return ok && logging.MatchString(fn.Name())
}

// waits returns the positions in the cycle's function at which it waits, itself or through a call.
func (c *Cycle) waits() (positions []token.Pos) {
	for _, o := range c.Retry.Outcomes {
		for _, w := range c.Retry.Waits(o) {
			if pos := c.PosAt(c.siteOf(w.Site)); pos.IsValid() && pos != c.Attempt.Lparen {
				positions = append(positions, pos)
			}
		}
	}
	return positions
}

func (c *Cycle) waitsIn(stmt ast.Stmt) bool {
	return slices.ContainsFunc(c.waits(), func(pos token.Pos) bool { return edit.Contains(stmt, pos) })
}

// isWait reports whether a statement is there to wait, and is not one that decides whether to.
func (c *Cycle) isWait(stmt ast.Stmt) bool {
	return !edit.Contains(stmt, c.Attempt.Pos()) && slices.ContainsFunc(c.waits(), func(pos token.Pos) bool {
		if edit.Statement(c.Path(pos)) != stmt && edit.Innermost[ast.Stmt](c.Path(pos)) != stmt {
			return false
		}
		call := c.Call(pos)
		return call == nil || !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return syntax.Is(c.Info.TypeOf(arg), syntax.Response) })
	})
}

// AfterSuccess reports whether the cycle may come to a point that leads round, when the attempt has succeeded.
func (c *Cycle) AfterSuccess(p edit.Point) bool {
	if !c.GoesOn() && !c.endsByHeader() || c.Failing(p) != nil {
		return false
	}
	return c.Under(model.Success).Passes(p)
}

// GoesOn reports whether the cycle may turn again after a success, as one that also pages or polls does.
// Where a goto makes the retry, the loop that it restarts is there for that.
func (c *Cycle) GoesOn() bool { return c.Retry.GoesOn() || c.Loop != nil && c.lastGoto().IsValid() }

// endsByHeader reports whether a loop's condition may be what notices success.
func (c *Cycle) endsByHeader() bool {
	loop, ok := c.Loop.(*ast.ForStmt)
	return ok && loop.Cond != nil && slices.ContainsFunc(syntax.Operands(loop.Cond, token.LAND), func(e ast.Expr) bool { return !c.IsLimit(e) })
}
