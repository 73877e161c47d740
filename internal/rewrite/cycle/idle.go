package cycle

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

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
		return c.isWait(s) || c.setsTimer(s) || !slices.ContainsFunc(s.Lhs, func(e ast.Expr) bool { return !counts(e) }) &&
			!edit.Contains(s, c.Attempt.Pos()) && !syntax.Has(s, func(e *ast.SelectorExpr) bool { return e.Sel.Name == "StatusCode" })
	case *ast.ExprStmt:
		return c.isWait(s) || c.Logs(s)
	}
	return c.isWait(stmt)
}

// setsTimer reports whether a statement declares the timer of a wait.
func (c *Cycle) setsTimer(stmt ast.Stmt) bool {
	s, ok := stmt.(*ast.AssignStmt)
	return ok && s.Tok == token.DEFINE && c.Retry.AnyWait(func(w known.Wait) bool { return c.CallAt(w.Set) == s.Rhs[0] })
}

func (c *Cycle) allIdle(list []ast.Stmt) bool {
	return !slices.ContainsFunc(list, func(stmt ast.Stmt) bool { return !c.idle(stmt) })
}

// skippable is idle, but also holds for a call that prepares or records the next attempt.
func (c *Cycle) skippable(stmt ast.Stmt) bool {
	_, calls := stmt.(*ast.ExprStmt)
	return c.idle(stmt) || calls && !c.ClosesBody(stmt) && !edit.Contains(stmt, c.Attempt.Pos())
}

// Logs reports whether a statement is a call that writes to a log.
func (c *Cycle) Logs(stmt ast.Stmt) bool {
	if s, ok := stmt.(*ast.ExprStmt); ok {
		call, ok := s.X.(*ast.CallExpr)
		return ok && logs(c.Info, call)
	}
	return false
}

func logs(info *types.Info, call *ast.CallExpr) bool {
	callee := typeutil.Callee(info, call)
	return callee != nil && syntax.IsLogName(callee.Name())
}

// announces reports whether a statement logs that another attempt is to come,
// in a function that can tell its caller of the failure instead.
func (c *Cycle) announces(stmt ast.Stmt) bool { return c.ReturnsError() && syntax.AnnouncesRetry(stmt) }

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
