package send

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

var (
	wholeReader = regexp.MustCompile(`^(io|io/ioutil)\.ReadAll$|^net/http/httputil\.DumpResponse$|/retrykit\.|/goquery\.NewDocumentFrom|/html\.Parse$|^\(\*bytes\.Buffer\)\.ReadFrom$`)
	bodyWrapper = regexp.MustCompile(`(json|jsoniter|xml|yaml)[\w.]*\.NewDecoder$|^io\.LimitReader$|^compress/gzip\.NewReader$|/(charset|transform)\.NewReader$`)
)

// readsWhole reports whether a response, its body or a reader around that is only ever read in one go,
// and within the package. It answers no for any use that it does not know.
func (t *Traffic) readsWhole(e ast.Expr, seen map[*types.Var]bool) bool {
	path := t.files.PathTo(e)
	switch user := path[1].(type) {
	case *ast.ExprStmt, *ast.BinaryExpr:
		return true
	case *ast.ParenExpr:
		return t.readsWhole(user, seen)
	case *ast.SelectorExpr:
		switch name := user.Sel.Name; name {
		case "Body":
			return t.readsWhole(user, seen)
		case "Decode":
			return !t.inLoopSince(e, path)
		default:
			return name == "Close" || name == "Cookies" || name == "Location" || syntax.Variable(t.info, user) != nil
		}
	case *ast.CallExpr:
		if closesOnly(t.info, user) {
			return true
		}
		return t.passesWhole(user, slices.Index(user.Args, e), seen)
	case *ast.ReturnStmt:
		return user.Results[0] == e && t.returnsWhole(syntax.FuncAt(t.info, path), seen)
	}
	if assignment, ok := path[1].(*ast.AssignStmt); ok && assignment.Rhs[0] == e && types.ExprString(assignment.Lhs[0]) == "_" {
		return true
	}
	holder, isTarget := holderOf(t.info, e, path[1])
	return isTarget || t.holdsWhole(holder, seen)
}

// closesOnly reports whether a call is of a function that is there to close its argument:
//
//	defer func(body io.ReadCloser) { _ = body.Close() }(resp.Body)
func closesOnly(info *types.Info, call *ast.CallExpr) bool {
	if literal, ok := call.Fun.(*ast.FuncLit); ok {
		return !syntax.Has(literal.Body, func(inner *ast.CallExpr) bool {
			return slices.ContainsFunc(inner.Args, func(arg ast.Expr) bool { return syntax.Is(info.TypeOf(arg), "io.ReadCloser") })
		}) && syntax.Has(literal.Body, func(e *ast.SelectorExpr) bool { return e.Sel.Name == "Close" }) && len(literal.Body.List) <= 2
	}
	name := edit.CalledName(call)
	return name != nil && strings.Contains(strings.ToLower(name.Name), "close")
}

func (t *Traffic) holdsWhole(v *types.Var, seen map[*types.Var]bool) bool {
	if v == nil || v.Kind() != types.LocalVar && v.Kind() != types.ParamVar {
		return false
	}
	if seen[v] {
		return true
	}
	seen[v] = true
	return !slices.ContainsFunc(t.files.Uses(v), func(use *ast.Ident) bool { return !t.readsWhole(use, seen) })
}

// passesWhole is readsWhole for an argument of a call.
func (t *Traffic) passesWhole(call *ast.CallExpr, arg int, seen map[*types.Var]bool) bool {
	callee := typeutil.StaticCallee(t.info, call)
	switch name := syntax.Callee(t.info, call); {
	case callee == nil || arg < 0:
		return false
	case wholeReader.MatchString(name):
		return true
	case name == "io.Copy" || name == "io.CopyN":
		sink := syntax.Variable(t.info, call.Args[0])
		inMemory := syntax.Is(t.info.TypeOf(call.Args[0]), "*bytes.Buffer") || syntax.Is(t.info.TypeOf(call.Args[0]), "*strings.Builder")
		return inMemory || sink != nil && sink.Name() == "Discard"
	case bodyWrapper.MatchString(name):
		return t.readsWhole(call, seen)
	}
	params := callee.Signature().Params()
	return callee.Pkg() == t.files.Pass.Pkg && !callee.Signature().Variadic() && t.holdsWhole(params.At(arg), seen)
}

// returnsWhole is readsWhole for the first result of a function.
func (t *Traffic) returnsWhole(fn syntax.Func, seen map[*types.Var]bool) bool {
	decl, ok := fn.Node.(*ast.FuncDecl)
	if !ok || decl.Name.IsExported() {
		return false
	}
	result := fn.Signature.Results().At(0)
	if seen[result] {
		return true
	}
	seen[result] = true
	uses := t.files.Uses(t.info.Defs[decl.Name])
	return len(uses) > 0 && !slices.ContainsFunc(uses, func(use *ast.Ident) bool {
		call := t.files.CallOf(use)
		return call == nil || !t.readsWhole(call, seen)
	})
}

// inLoopSince reports whether an expression is a variable that is declared outside the innermost loop of a path.
func (t *Traffic) inLoopSince(e ast.Expr, path []ast.Node) bool {
	v, loop := syntax.Variable(t.info, e), edit.Innermost[*ast.ForStmt](path)
	return v != nil && (v.Kind() == types.ParamVar || loop != nil && v.Pos() < loop.Body.Pos())
}
