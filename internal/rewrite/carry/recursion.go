package carry

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// startRecursion makes a hop of a function that retries by calling itself. A closure that does so can capture the value.
func (r *Route) startRecursion(body ast.Node) bool {
	if r.first != nil {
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
	r.Cycle = body
	var params *ast.FieldList
	switch fn := body.(type) {
	case *ast.FuncDecl:
		if r.addHop(fn, calls) {
			params = fn.Type.Params
		}
	case *ast.FuncLit:
		if r.Start = SoleRun(r.b, fn); r.Start != nil {
			params = fn.Type.Params
		}
	}
	return params != nil && !slices.ContainsFunc(calls, func(call *ast.CallExpr) bool { return r.changesTask(namesOf(params), call) })
}

// SoleRun returns the declaration of the variable through which a closure calls itself,
// if other code calls it just once after that. Else it returns nil.
func SoleRun(b *edit.Builder, closure ast.Node) ast.Stmt {
	assignment, ok := b.PathTo(closure)[1].(*ast.AssignStmt)
	if !ok || len(assignment.Lhs) != 1 {
		return nil
	}
	variable := syntax.Variable(b.Info, assignment.Lhs[0])
	if variable == nil || variable.Kind() != types.LocalVar {
		return nil
	}
	declaration := edit.Statement(b.Path(variable.Pos()))
	outside := slices.DeleteFunc(b.Uses(variable), func(use *ast.Ident) bool { return edit.Contains(assignment, use.Pos()) })
	if declaration == nil || len(outside) != 1 {
		return nil
	}
	path := b.PathTo(outside[0])
	if call, ok := path[1].(*ast.CallExpr); !ok || call.Fun != path[0] || b.Scope(call) != b.Scope(declaration) {
		return nil
	}
	return declaration
}

// changesTask reports whether a function calls itself with other data, and not just another count or wait.
func (r *Route) changesTask(params []string, call *ast.CallExpr) bool {
	for i, arg := range call.Args {
		typ := r.b.Info.TypeOf(arg)
		bookkeeping := syntax.IsNumber(typ) || syntax.Is(typ, "bool") || syntax.Is(typ, syntax.Error) || syntax.Is(typ, syntax.Context)
		if !bookkeeping && (i >= len(params) || r.b.Text(arg) != params[i]) {
			return true
		}
	}
	return false
}
