package cycle

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Context spells the context that governs the whole retry, for use at a position. It returns
// "" if there is none, or if the attempts are meant to outlive it. One that is made for a
// single attempt does not count, since it may have ended by the time of the wait.
func (c *Cycle) Context(pos token.Pos) string {
	detaches := func(call *ast.CallExpr) bool {
		name := Callee(c.info, call)
		return name == "context.WithoutCancel" || c.Contains(call.Pos()) && (name == "context.Background" || name == "context.TODO")
	}
	if Has(c.Body, detaches) {
		return ""
	}
	var candidates []ast.Expr
	for e := range Nodes[ast.Expr](c.turn) {
		if c.Contains(e.Pos()) && root(e) != nil && c.lasts(pos, Variable(c.info, root(e))) && c.isSteady(Variable(c.info, e)) {
			candidates = append(candidates, e)
		}
	}
	ofType := func(typ string) int {
		return slices.IndexFunc(candidates, func(e ast.Expr) bool { return Is(c.info.TypeOf(e), typ) })
	}
	if i := ofType(Context); i >= 0 {
		return c.Text(candidates[i])
	}
	for param := range c.Signature.Params().Variables() {
		if Is(param.Type(), Context) && c.lasts(pos, param) && c.isSteady(param) {
			return param.Name()
		}
	}
	if i := ofType(Request); i >= 0 {
		return c.Text(candidates[i]) + ".Context()"
	}
	return ""
}

// Watches reports whether the cycle asks a context, as [Cycle.Context] spells it, whether it has ended.
func (c *Cycle) Watches(ctx string) bool {
	return Has(c.Body, func(e *ast.SelectorExpr) bool {
		return c.Contains(e.Pos()) && (e.Sel.Name == "Err" || e.Sel.Name == "Done") && c.Text(e.X) == ctx
	})
}

// isSteady reports whether the cycle leaves a variable or a field as it is, and does not expect it to be nil.
func (c *Cycle) isSteady(v *types.Var) bool {
	return !c.assigns(c.turn, v) && !Has(c.Body, func(e *ast.BinaryExpr) bool {
		return c.info.Types[e.Y].IsNil() && Variable(c.info, e.X) == v && (e.Op == token.NEQ || c.Contains(e.Pos()))
	})
}

// lasts reports whether a variable is declared outside the cycle, and can be named at a position.
func (c *Cycle) lasts(pos token.Pos, v *types.Var) bool {
	return c.Sees(pos, v) && !c.Contains(v.Pos())
}
