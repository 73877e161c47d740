package retry4xx

import (
	"go/ast"
	"go/types"

	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// note has the errors that are made from the response carry its status, and reports whether any does.
func (s stopper) note(sources []source) (noted bool) {
	for _, src := range sources {
		noted = s.Mentions(src.expr, "WithStatus", "KeepStatus") || s.canWrap(src.expr) && (s.noteAt(&src) || s.passOn(src)) || noted
	}
	return noted
}

// noteAt wraps an error where it is made, or else at the first call on its way out that has the response in sight.
func (s stopper) noteAt(src *source) bool {
	for ; src != nil && src.expr != ast.Expr(s.Attempt); src = src.call {
		if _, several := s.Info.TypeOf(src.expr).(*types.Tuple); several {
			continue
		}
		if resp := s.responseAt(*src); resp != nil {
			s.wrap(src.expr, "WithStatus", resp)
			return true
		}
	}
	return false
}

// passOn has an error that quotes another, as %v does, keep the status that is noted on that one.
func (s stopper) passOn(src source) bool {
	if !s.Holds(src.expr.Pos()) {
		return false
	}
	for id := range syntax.Nodes[*ast.Ident](src.expr) {
		v := syntax.Variable(s.Info, id)
		if s.Sees(id.Pos(), v) && v.Kind() != types.PackageVar && syntax.Is(v.Type(), syntax.Error) && s.note(s.follow(src.beside(id))) {
			s.wrap(src.expr, "KeepStatus", v)
			return true
		}
	}
	return false
}

// wrap passes an error through a function of retrykit, after a variable.
func (s stopper) wrap(err ast.Expr, member string, first *types.Var) {
	s.Wrap(err, s.Kit(err.Pos(), member)+"("+first.Name()+", ", ")")
	s.Tighten(err)
}

// responseAt returns the response that was last named by the end of an expression that the fix can edit, and is in scope there.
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
