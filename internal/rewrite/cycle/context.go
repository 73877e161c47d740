package cycle

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// Context spells the context that governs the whole retry, for use at a position. It returns
// "" if there is none, or if the attempts are meant to outlive it. One that is made for a
// single attempt does not count, since it may have ended by the time of the wait.
func (c *Cycle) Context(pos token.Pos) string {
	detaches := func(call *ast.CallExpr) bool {
		name := syntax.Callee(c.Info, call)
		return name == "context.WithoutCancel" || c.Contains(call.Pos()) && (name == "context.Background" || name == "context.TODO")
	}
	if syntax.Has(c.Body, detaches) {
		return ""
	}
	var candidates []ast.Expr
	for e := range syntax.Nodes[ast.Expr](c.Turn) {
		if c.Contains(e.Pos()) && syntax.Root(e) != nil && c.lasts(pos, syntax.Variable(c.Info, syntax.Root(e))) && c.isSteady(syntax.Variable(c.Info, e)) {
			candidates = append(candidates, e)
		}
	}
	ofType := func(typ string) int {
		return slices.IndexFunc(candidates, func(e ast.Expr) bool { return syntax.Is(c.Info.TypeOf(e), typ) })
	}
	if i := ofType(syntax.Context); i >= 0 {
		return c.Text(candidates[i])
	}
	for param := range c.Signature.Params().Variables() {
		if syntax.Is(param.Type(), syntax.Context) && c.lasts(pos, param) && c.isSteady(param) {
			return param.Name()
		}
	}
	if i := ofType(syntax.Request); i >= 0 {
		return c.Text(candidates[i]) + ".Context()"
	}
	return ""
}

// isSteady reports whether the cycle leaves a variable or a field as it is, and does not expect it to be nil.
func (c *Cycle) isSteady(v *types.Var) bool {
	return !c.assigns(c.Turn, v) && !syntax.Has(c.Body, func(e *ast.BinaryExpr) bool {
		return c.Info.Types[e.Y].IsNil() && syntax.Variable(c.Info, e.X) == v && (e.Op == token.NEQ || c.Contains(e.Pos()))
	})
}

// lasts reports whether a variable is declared outside the cycle, and can be named at a position.
func (c *Cycle) lasts(pos token.Pos, v *types.Var) bool {
	return c.Sees(pos, v) && !c.Contains(v.Pos())
}
