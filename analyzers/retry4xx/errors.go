package retry4xx

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/retrylint/retrylint/internal/syntax"
)

// fromType returns the way to the status through an error type of the package that has a field for it, or nil.
func (s stopper) fromType(err *types.Var, sources []source) *status {
	for _, src := range sources {
		literal, field := literalOf(src.expr), s.statusField(src)
		if field == nil {
			continue
		}
		named, ok := s.Info.TypeOf(literal).(*types.Named)
		if !ok || named.TypeArgs() != nil || s.Lookup(s.Attempt.Pos(), named.Obj().Name()) != named.Obj() {
			continue
		}
		typ := named.Obj().Name()
		if ast.Expr(literal) != src.expr {
			typ = "*" + typ
		}
		start := s.Start
		if start == nil {
			start = s.Body.List[0]
		}
		name := s.Fresh(start.Pos(), "statusErr")
		s.Declare(start, "var "+name+" "+typ)
		return &status{from: err, typed: name, field: field.Name()}
	}
	return nil
}

// note has the errors that are made from the response carry its status, and reports whether any does.
func (s stopper) note(sources []source) (noted bool) {
	for _, src := range sources {
		if s.Mentions(src.expr, "WithStatus") {
			noted = true
		} else if resp := s.responseAt(src); resp != nil && s.canWrap(src.expr) {
			s.Wrap(src.expr, s.Kit(src.expr.Pos(), "WithStatus")+"("+resp.Name()+", ", ")")
			s.Tighten(src.expr)
			noted = true
		}
	}
	return noted
}

// responseAt returns the response that was last named by the end of an expression in the file, and is in scope there.
func (s stopper) responseAt(src source) (resp *types.Var) {
	if !s.Holds(src.expr.Pos()) {
		return nil
	}
	for node := range ast.Preorder(src.fn.Node) {
		if id, ok := node.(*ast.Ident); ok && id.Pos() < src.expr.End() {
			if v := syntax.Variable(s.Info, id); s.Sees(src.expr.Pos(), v) && syntax.Is(v.Type(), syntax.Response) {
				resp = v
			}
		}
	}
	return resp
}

// canWrap reports whether no code can tell an error from a wrapping of it, as == or a type assertion could.
func (s stopper) canWrap(err ast.Expr) bool {
	info := s.Info
	var identity types.Object
	if call, ok := err.(*ast.CallExpr); ok {
		return syntax.MakesError(info, call)
	} else if literal := literalOf(err); literal != nil {
		if named, ok := info.TypeOf(literal).(*types.Named); ok {
			identity = named.Obj()
		}
	} else if sentinel := syntax.Variable(info, err); sentinel != nil {
		identity = sentinel
	}
	if identity == nil || identity.Parent() != s.Pass.Pkg.Scope() || identity.Exported() {
		return false
	}
	for _, file := range s.Pass.Files {
		for node := range ast.Preorder(file) {
			if id, ok := node.(*ast.Ident); ok && info.Uses[id] == identity && isTested(file, id) {
				return false
			}
		}
	}
	return true
}

// isTested reports whether a name is used in a comparison, a type assertion or a case.
func isTested(file *ast.File, id *ast.Ident) bool {
	path, _ := astutil.PathEnclosingInterval(file, id.Pos(), id.End())
	parent := path[1]
	if _, ok := parent.(*ast.StarExpr); ok {
		parent = path[2]
	}
	switch parent := parent.(type) {
	case *ast.BinaryExpr:
		return slices.Contains([]token.Token{token.EQL, token.NEQ}, parent.Op)
	case *ast.TypeAssertExpr, *ast.CaseClause:
		return true
	}
	return false
}
