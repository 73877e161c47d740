package retry4xx

import (
	"bytes"
	"go/ast"
	"go/types"
	"regexp"
	"slices"

	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// canWrap reports whether no code can tell an error from a wrapping of it, as == or a type assertion could.
func (s stopper) canWrap(err ast.Expr) bool {
	if edit.Index(s.Files, testsCompareErrors) {
		return false
	}
	if call, ok := err.(*ast.CallExpr); ok {
		return syntax.MakesError(s.Info, call)
	}
	if literal := syntax.Literal(err); literal != nil {
		named, ok := s.Info.TypeOf(literal).(*types.Named)
		return ok && s.isPrivate(named.Obj(), isTested)
	}
	sentinel := syntax.Variable(s.Info, err)
	return sentinel != nil && s.isPrivate(sentinel, isTested)
}

type comparedByValue bool

var deepComparison = regexp.MustCompile(`(Equal|EqualValues|Exactly|Diff)\((.*, )?\w*[eE]rr[,)].*`)

// testsCompareErrors reports whether the package's tests hold an error against an equal one,
// as reflect.DeepEqual and testify's Equal do. Those see any wrapping.
func testsCompareErrors(files *edit.Files) comparedByValue {
	withError := func(call []byte) bool { return !bytes.Contains(call, []byte("nil")) }
	return comparedByValue(slices.ContainsFunc(files.UnseenSources(), func(source []byte) bool {
		return slices.ContainsFunc(deepComparison.FindAll(source, -1), withError)
	}))
}

// isPrivate reports whether a sentinel or a type is the package's own, and has no use of some kind.
func (s stopper) isPrivate(identity types.Object, kind func(parent ast.Node) bool) bool {
	if identity.Parent() != s.Pass.Pkg.Scope() || identity.Exported() || s.Files.Unseen(identity.Name()) {
		return false
	}
	return !slices.ContainsFunc(s.Files.Uses(identity), func(use *ast.Ident) bool { return kind(userOf(s.PathTo(use))) })
}

// userOf returns the node that uses a name, or a pointer to the type of that name, given the path to the name.
func userOf(path []ast.Node) ast.Node {
	if _, ok := path[1].(*ast.StarExpr); ok {
		return path[2]
	}
	return path[1]
}

// isTested reports whether the user of a name is a comparison, a type assertion or a case.
func isTested(user ast.Node) bool {
	switch user.(type) {
	case *ast.BinaryExpr, *ast.TypeAssertExpr, *ast.CaseClause:
		return true
	}
	return false
}
