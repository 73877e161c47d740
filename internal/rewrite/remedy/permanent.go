package remedy

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/rewrite/cycle"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// This file holds the edits that stop a retry on a permanent status.

// stopWith goes to the function that gets the response. Before each return that a permanent status
// leads to, it adds one for those statuses alone, whose error final spells; "" leaves a return as it is.
func (x *fixer) stopWith(final func(err ast.Expr) string) {
	if x.fault.Op.Transport == known.GRPC {
		x.stopOnCodes(final)
		return
	}
	call, resp := x.result(syntax.Response)
	if resp == nil {
		return
	}
	f, fn := x.fault, syntax.FuncAt(x.Info, x.PathTo(call))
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

// stopOnCodes is stopWith for a gRPC call:
//
//	switch status.Code(err) {
//	case codes.InvalidArgument, codes.NotFound:
//		return backoff.Permanent(err)
//	}
func (x *fixer) stopOnCodes(final func(err ast.Expr) string) {
	const grpc = "google.golang.org/grpc/"
	call, failure := x.result(syntax.Error)
	if failure == nil {
		return
	}
	fn := syntax.FuncAt(x.Info, x.PathTo(call))
	faulty := cycle.FlowOf(x.fault.Retry, fn, x.fault.Outcomes...)
	for ret := range syntax.Nodes[*ast.ReturnStmt](fn.Body) {
		if ret.Pos() < call.End() || !faulty.Runs(ret) || len(ret.Results) == 0 {
			continue
		}
		err := ret.Results[len(ret.Results)-1]
		stop := final(err)
		if stop == "" {
			continue
		}
		var codes []string
		for _, o := range x.fault.Outcomes {
			codes = append(codes, x.Std(ret.Pos(), grpc+"codes", o.Label))
		}
		x.InsertBefore(ret, fmt.Sprintf("switch %s(%s) {\ncase %s:\n\t%s\n}",
			x.Std(ret.Pos(), grpc+"status", "Code"), failure.Name(), strings.Join(codes, ", "), x.Between(ret.Pos(), err.Pos())+stop))
	}
}

// result returns the innermost call on the way to the operation whose result of some type is put in a variable.
func (x *fixer) result(typ string) (*ast.CallExpr, *types.Var) {
	within := x.fault.Op.Site.Path()[len(x.fault.Retry.Site.Path()):]
	for _, site := range slices.Backward(within) {
		call := x.CallAt(site)
		if call == nil {
			continue
		}
		stmt, ok := x.PathTo(call)[1].(*ast.AssignStmt)
		if !ok {
			continue
		}
		for _, target := range stmt.Lhs {
			if v := syntax.Variable(x.Info, target); v != nil && !v.IsField() && v.Name() != "_" && syntax.Is(v.Type(), typ) {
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
