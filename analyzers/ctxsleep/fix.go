package ctxsleep

import (
	"go/ast"
	"go/token"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/rewrite/cycle"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/verify"
)

var fix = rule.Fixer{Draft: draft, Changes: verify.Waits}

// draft makes each wait in the retry's own function end with the context.
func draft(b *edit.Builder, f *finding.Fault) *edit.Fix {
	c := cycle.Of(b, f.Retry)
	if c == nil {
		return nil
	}
	for _, exit := range c.Exits() {
		c := c.Afresh()
		for _, w := range f.Waits {
			stmt, ok := edit.Statement(b.Path(b.PosAt(w.Site))).(*ast.ExprStmt)
			if !ok || syntax.FuncAt(b.Info, b.PathTo(stmt)).Node != c.Node || !wake(c, stmt, exit) {
				return nil
			}
		}
		if fix := c.Fix("End the wait when the context ends"); fix != nil {
			return fix
		}
	}
	return nil
}

// wake makes a sleep or a receive the case of a select that also watches the
// context, and reports whether it could. It leaves the duration to other fixes.
func wake(c *cycle.Cycle, stmt *ast.ExprStmt, exit cycle.Exit) bool {
	opening := "select {\ncase "
	switch wait := stmt.X.(type) {
	case *ast.UnaryExpr:
		if wait.Op != token.ARROW {
			return false
		}
	case *ast.CallExpr:
		if syntax.Callee(c.Info, wait) != "time.Sleep" || edit.CalledName(wait) == nil {
			return false
		}
		c.Replace(edit.CalledName(wait), "After")
		opening += "<-"
	default:
		return false
	}
	ctx := c.Context(stmt.Pos())
	leave := c.Cancel(exit, c.PointBefore(stmt), ctx+".Err()", true)
	if leave == "" {
		leave = "// The retry's own check of the context comes next."
	}
	// A comment at the end of the line is about the wait, and stays with it.
	end := c.AfterComment(stmt)
	c.Insert(stmt.Pos(), c.Continuing(stmt.Pos(), opening))
	c.ReplaceRange(stmt.End(), end, ":"+c.Between(stmt.End(), end)+c.Continuing(stmt.Pos(), "\ncase <-"+ctx+".Done():\n\t"+leave+"\n}"))
	return ctx != ""
}
