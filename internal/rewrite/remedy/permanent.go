package remedy

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/rewrite/cycle"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// This file holds the edits that stop a retry on a permanent status.

// stopWith goes to the function that gets the response. Before each return that a permanent status
// leads to, it adds one for those statuses alone, whose error final spells; "" leaves a return as it is.
func (x *fixer) stopWith(final func(err ast.Expr) string) {
	call, resp := x.response()
	if resp == nil {
		return
	}
	f, fn := x.fault, syntax.FuncAt(x.Info, x.PathTo(call))
	if x.Mentions(fn.Body, "Hopeless") {
		return
	}
	faulty, others := cycle.FlowOf(f.Retry, fn, f.Outcomes...), cycle.FlowOf(f.Retry, fn, append(f.Spared(), known.OK, known.Reset)...)
	for ret := range syntax.Nodes[*ast.ReturnStmt](fn.Body) {
		if ret.Pos() < call.End() || !faulty.Runs(ret) || len(ret.Results) == 0 {
			continue
		}
		err := ret.Results[len(ret.Results)-1]
		if _, multiple := x.Info.TypeOf(err).(*types.Tuple); multiple || others.Runs(ret) || x.Lookup(ret.Pos(), resp.Name()) != types.Object(resp) {
			continue
		}
		if stop := final(err); stop != "" {
			hopeless := x.Kit(ret.Pos(), "Hopeless") + "(" + resp.Name() + ".StatusCode)"
			x.InsertBefore(ret, cycle.If(hopeless, x.Between(ret.Pos(), err.Pos())+stop))
		}
	}
}

// response returns the innermost call on the way to the operation whose *http.Response is put in a variable.
func (x *fixer) response() (*ast.CallExpr, *types.Var) {
	within := x.fault.Op.Site.Path()[len(x.fault.Retry.Site.Path()):]
	for _, site := range slices.Backward(within) {
		call := x.CallAt(site)
		if call == nil {
			continue
		}
		if stmt, ok := x.PathTo(call)[1].(*ast.AssignStmt); ok {
			name, _ := stmt.Lhs[0].(*ast.Ident)
			if v, ok := x.Info.ObjectOf(name).(*types.Var); ok && syntax.Is(v.Type(), syntax.Response) {
				return call, v
			}
		}
	}
	return nil, nil
}

// mark spells an error with a marker. In a named function, whose other callers
// may test the error, only one is marked that has no identity or type to test.
func (x *fixer) mark(err ast.Expr, marker string) string {
	call, _ := err.(*ast.CallExpr)
	plain := call != nil && syntax.MakesError(x.Info, call)
	if x.Info.Types[err].IsNil() || x.unmark(err, marker) != "" || !plain && edit.Innermost[*ast.FuncLit](x.PathTo(err)) == nil {
		return ""
	}
	return x.libraryMember(err.Pos(), marker) + "(" + x.Text(err) + ")"
}

// unmark spells an error without its marker, and returns "" if it has none.
func (x *fixer) unmark(err ast.Expr, marker string) string {
	call, _ := err.(*ast.CallExpr)
	if u, known := callOf(x.Info, call); known && u.member == marker {
		return x.Text(call.Args[0])
	}
	return ""
}
