package ctxsleep

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/rewrite/cycle"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// fix makes each wait in the retry's own function end with the context.
func fix(b *edit.Builder, f *finding.Fault) *analysis.SuggestedFix {
	c := cycle.Of(b, f.Retry)
	if c == nil {
		return nil
	}
	for _, w := range f.Waits {
		stmt, ok := edit.Statement(b.Path(b.PosAt(w.Site))).(*ast.ExprStmt)
		if !ok || syntax.FuncAt(b.Info, b.PathTo(stmt)).Node != c.Node || !wake(c, stmt) {
			return nil
		}
	}
	return b.Fix("End the wait when the context ends")
}

// wake rewrites a sleep or a receive, and reports whether it could. It leaves the duration to other fixes.
func wake(c *cycle.Cycle, stmt *ast.ExprStmt) bool {
	ctx := c.Context(stmt.Pos())
	// Where the retry cannot be left, it is enough to wake one that looks at the context itself.
	leaves := c.Cancellable(c.PointBefore(stmt))
	if ctx == "" || !leaves && !c.Watches(ctx) {
		return false
	}
	switch wait := stmt.X.(type) {
	case *ast.UnaryExpr:
		inSelect(c, stmt, "", ctx)
		return wait.Op == token.ARROW
	case *ast.CallExpr:
		name, ok := wait.Fun.(*ast.SelectorExpr)
		if !ok || syntax.Callee(c.Info, wait) != "time.Sleep" {
			return false
		}
		if !leaves || onlySleeps(c.Builder, name.X) {
			c.Replace(name.Sel, "After")
			inSelect(c, stmt, "<-", ctx)
			return true
		}
		c.ReplaceRange(wait.Pos(), wait.Lparen+1, "if err := "+c.Kit(wait.Pos(), "Sleep")+"("+ctx+", ")
		c.Tighten(wait.Args[0])
		c.Insert(wait.End(), c.Continuing(stmt.Pos(), "; err != nil {\n\t"+c.Cancel(c.PointBefore(stmt), "err", false)+"\n}"))
		return true
	}
	return false
}

// inSelect makes a statement the case of a select that also watches the context.
func inSelect(c *cycle.Cycle, stmt ast.Stmt, arrow, ctx string) {
	var leave string
	if p := c.PointBefore(stmt); c.Cancellable(p) {
		leave = "\n\t" + c.Cancel(p, ctx+".Err()", true)
	}
	c.Wrap(stmt,
		c.Continuing(stmt.Pos(), "select {\ncase "+arrow),
		c.Continuing(stmt.Pos(), ":\ncase <-"+ctx+".Done():"+leave+"\n}"))
}

// onlySleeps reports whether the file uses an import of time for nothing but Sleep, and so needs that use kept.
func onlySleeps(b *edit.Builder, qualifier ast.Expr) bool {
	id, _ := qualifier.(*ast.Ident)
	imported, ok := b.Info.Uses[id].(*types.PkgName)
	if !ok {
		return true
	}
	for _, use := range b.Uses(imported) {
		if edit.Innermost[*ast.SelectorExpr](b.PathTo(use)).Sel.Name != "Sleep" {
			return false
		}
	}
	return true
}
