package retry4xx

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// fromType returns the way to the status through the type of an error that the package makes, or nil.
func (s stopper) fromType(err *types.Var, sources []source) *status {
	for _, src := range sources {
		call, _ := src.expr.(*ast.CallExpr)
		converts := call != nil && s.Info.Types[call.Fun].IsType() && s.isStatusCode(call.Args[0])
		if field := s.statusField(src); field != "" || converts {
			if st := s.asType(err, s.Info.TypeOf(src.expr), field); st != nil {
				return st
			}
		}
	}
	return nil
}

// statusFields are the names under which the error of an API client has its status.
var statusFields = []string{"StatusCode", "HTTPStatusCode", "HTTPStatus", "Status", "Code"}

// fromImport returns the way to the status through the one error type that has a field
// for it, in the imported packages through which the attempt sends. Else it returns nil.
func (s stopper) fromImport(err *types.Var, sources []source) *status {
	if !slices.ContainsFunc(sources, func(src source) bool { return s.isImported(src.expr) }) {
		return nil
	}
	var found []types.Type
	var field string
	for _, pkg := range s.Pass.Pkg.Imports() {
		if !slices.ContainsFunc(s.Retry.Op.Site.Path(), func(site *engine.Site) bool { return site.Package() == pkg.Path() }) {
			continue
		}
		for _, name := range pkg.Scope().Names() {
			if typ := errorType(pkg.Scope().Lookup(name)); typ != nil && fieldFor(typ) != "" {
				found, field = append(found, typ), fieldFor(typ)
			}
		}
	}
	if len(found) != 1 {
		return nil
	}
	return s.asType(err, found[0], field)
}

// isImported reports whether an expression is a call of a function in another package, and no error that is made on the spot.
func (s stopper) isImported(e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	if !ok || syntax.MakesError(s.Info, call) {
		return false
	}
	callee := typeutil.StaticCallee(s.Info, call)
	return callee != nil && callee.Pkg() != s.Pass.Pkg
}

// errorType returns an exported type, or the pointer to it, whichever is an error. Else it returns nil.
func errorType(obj types.Object) types.Type {
	if name, ok := obj.(*types.TypeName); !ok || !name.Exported() || name.IsAlias() {
		return nil
	}
	for _, typ := range []types.Type{obj.Type(), types.NewPointer(obj.Type())} {
		if syntax.IsError(typ) {
			return typ
		}
	}
	return nil
}

// fieldFor returns the first of statusFields that a type has as an int, or "".
func fieldFor(typ types.Type) string {
	for _, name := range statusFields {
		if field, index, _ := types.LookupFieldOrMethod(typ, true, nil, name); len(index) == 1 && syntax.Is(field.Type(), "int") {
			return name
		}
	}
	return ""
}

// asType declares a variable for errors.As to fill, above the cycle. It returns nil if the type cannot be named there.
func (s stopper) asType(err *types.Var, typ types.Type, field string) *status {
	start, star := s.Start, ""
	if start == nil {
		start = s.Body.List[0]
	}
	if pointer, ok := typ.(*types.Pointer); ok {
		typ, star = pointer.Elem(), "*"
	}
	named, ok := typ.(*types.Named)
	if !ok || named.TypeArgs() != nil || named.TypeParams() != nil {
		return nil
	}
	spelled := named.Obj().Name()
	if pkg := named.Obj().Pkg(); pkg != s.Pass.Pkg {
		spelled = s.Member(start.Pos(), pkg, spelled)
	} else if s.Lookup(start.Pos(), spelled) != named.Obj() {
		return nil
	}
	name := s.Fresh(start.Pos(), "statusErr")
	s.Declare(start, "var "+name+" "+star+spelled)
	return &status{from: err, typed: name, field: field}
}
