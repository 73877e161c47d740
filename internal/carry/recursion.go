package carry

import (
	"go/ast"
	"slices"

	"github.com/retrylint/retrylint/internal/syntax"
)

// startRecursion makes a hop of a function that retries by calling itself.
func (r *Route) startRecursion(body ast.Node) bool {
	decl, ok := body.(*ast.FuncDecl)
	if !ok || r.first != nil {
		return false
	}
	var calls []*ast.CallExpr
	for _, site := range r.retry.Recursions {
		call := r.b.CallAt(site)
		if call == nil || site.Loops() > 0 || r.bodyOf(r.b.PathTo(call)) != body {
			return false
		}
		if !slices.Contains(calls, call) {
			calls = append(calls, call)
		}
	}
	r.Cycle = decl
	return r.addHop(decl, calls) && !slices.ContainsFunc(calls, func(call *ast.CallExpr) bool { return r.changesTask(decl, call) })
}

// changesTask reports whether a function calls itself with other data, and not just another count or wait.
func (r *Route) changesTask(decl *ast.FuncDecl, call *ast.CallExpr) bool {
	params := namesOf(decl.Type.Params)
	for i, arg := range call.Args {
		typ := r.b.Info.TypeOf(arg)
		bookkeeping := syntax.IsNumber(typ) || syntax.Is(typ, "bool") || syntax.Is(typ, syntax.Error) || syntax.Is(typ, syntax.Context)
		if !bookkeeping && (i >= len(params) || r.b.Text(arg) != params[i]) {
			return true
		}
	}
	return false
}
