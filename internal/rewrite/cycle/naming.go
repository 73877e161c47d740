package cycle

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// NameError gives the attempt's error a variable, if an if or the loop does nothing but compare it with nil.
// All fixes do so by the same edits.
func (c *Cycle) NameError() {
	path := c.PathTo(c.Attempt)
	test, ok := path[1].(*ast.BinaryExpr)
	if !ok || !c.Info.Types[test.Y].IsNil() || !syntax.Is(c.Info.TypeOf(c.Attempt), syntax.Error) {
		return
	}
	switch stmt := path[2].(type) {
	case *ast.IfStmt:
		if stmt.Init == nil {
			err := c.name(stmt)
			c.ReplaceRange(stmt.If, test.Pos(), "if "+err+" := ")
			c.Insert(c.Attempt.End(), "; "+err)
		}
	case *ast.ForStmt:
		if stmt == c.Loop && stmt.Init == nil && stmt.Post == nil && test.Op == token.NEQ {
			err, indent := c.name(stmt), "\n"+c.Indent(stmt.For)+"\t"
			c.ReplaceRange(stmt.For, test.Pos(), "for {"+indent+err+" := ")
			c.ReplaceRange(c.Attempt.End(), stmt.Body.Lbrace+1, strings.ReplaceAll("\n"+If(err+" == nil", "break"), "\n", indent))
		}
	}
}

// name makes up the variable for an error that lasts throughout a statement, and returns its name.
func (c *Cycle) name(stmt ast.Stmt) string {
	var scope ast.Node = stmt
	if syntax.Has(stmt, func(ret *ast.ReturnStmt) bool { return len(ret.Results) == 0 }) {
		scope = c.Node // such a return needs the named results in sight
	}
	c.named = types.NewVar(c.Attempt.Pos(), c.Pass.Pkg, c.Unused(scope, "err"), c.Info.TypeOf(c.Attempt))
	return c.named.Name()
}
