package cycle

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/settings"
)

// A Func is a function declaration or literal.
type Func struct {
	Node      ast.Node
	Body      *ast.BlockStmt
	Signature *types.Signature

	results *ast.FieldList
}

// FuncAt returns the innermost function in a path of nodes. Its Body is nil if there is none.
func FuncAt(info *types.Info, path []ast.Node) Func {
	for _, node := range path {
		switch n := node.(type) {
		case *ast.FuncLit:
			signature, _ := info.TypeOf(n).(*types.Signature)
			return Func{n, n.Body, signature, n.Type.Results}
		case *ast.FuncDecl:
			signature, _ := info.TypeOf(n.Name).(*types.Signature)
			return Func{n, n.Body, signature, n.Type.Results}
		}
	}
	return Func{}
}

// Nodes yields the nodes of one type under a root, in order, but none within a function literal.
func Nodes[N ast.Node](root ast.Node) iter.Seq[N] {
	return func(yield func(N) bool) {
		more := true
		ast.Inspect(root, func(node ast.Node) bool {
			if n, ok := node.(N); ok && more {
				more = yield(n)
			}
			_, literal := node.(*ast.FuncLit)
			return more && !literal
		})
	}
}

// Has reports whether one of those nodes passes a test.
func Has[N ast.Node](root ast.Node, holds func(N) bool) bool {
	for n := range Nodes[N](root) {
		if holds(n) {
			return true
		}
	}
	return false
}

// Operands splits an expression at an operator: a && b && c has three for &&, and one for ||.
func Operands(e ast.Expr, op token.Token) []ast.Expr {
	if binary, ok := e.(*ast.BinaryExpr); ok && binary.Op == op {
		return append(Operands(binary.X, op), Operands(binary.Y, op)...)
	}
	return []ast.Expr{ast.Unparen(e)}
}

// The types that matter to a retry, as [Is] takes them.
const (
	Error    = "error"
	Response = "*net/http.Response"
	Request  = "*net/http.Request"
	Context  = "context.Context"
	Duration = "time.Duration"
)

// Is reports whether a type has the given full name.
func Is(t types.Type, name string) bool { return t != nil && types.Unalias(t).String() == name }

// Callee returns the full name of the function that a call names, such as "time.Sleep", or "".
func Callee(info *types.Info, call *ast.CallExpr) string {
	if fn, ok := typeutil.Callee(info, call).(*types.Func); ok {
		return fn.FullName()
	}
	return ""
}

// MakesError reports whether a call makes an error that has no type or identity to be told by.
func MakesError(info *types.Info, call *ast.CallExpr) bool {
	name := strings.TrimPrefix(Callee(info, call), "github.com/pkg/")
	return slices.Contains([]string{"fmt.Errorf", "errors.New", "errors.Errorf", "errors.Wrap", "errors.Wrapf"}, name)
}

// CallsKit reports whether a node holds a call of one of some members of retrykit.
func CallsKit(info *types.Info, e ast.Node, members ...string) bool {
	return Has(e, func(id *ast.Ident) bool { return isKit(info.Uses[id], members...) })
}

func isKit(obj types.Object, members ...string) bool {
	return obj != nil && obj.Pkg() != nil && slices.Contains(members, obj.Name()) &&
		(path.Base(obj.Pkg().Path()) == "retrykit" || obj.Pkg().Path() == settings.Current.Helper)
}

// Variable returns the variable or field that an expression names, or nil.
func Variable(info *types.Info, e ast.Expr) *types.Var {
	if selector, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		e = selector.Sel
	}
	id, _ := ast.Unparen(e).(*ast.Ident)
	v, _ := info.ObjectOf(id).(*types.Var)
	return v
}

// root returns the identifier that begins a chain of selectors, or nil.
func root(e ast.Expr) *ast.Ident {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		return root(selector.X)
	}
	id, _ := e.(*ast.Ident)
	return id
}

func unlabelled(stmt ast.Stmt) ast.Stmt {
	if labelled, ok := stmt.(*ast.LabeledStmt); ok {
		return unlabelled(labelled.Stmt)
	}
	return stmt
}

// loopBody returns nil for a node that is no loop.
func loopBody(node ast.Node) *ast.BlockStmt {
	switch loop := node.(type) {
	case *ast.ForStmt:
		return loop.Body
	case *ast.RangeStmt:
		return loop.Body
	}
	return nil
}

// clausesOf returns nil for a node that is no switch or select.
func clausesOf(node ast.Node) *ast.BlockStmt {
	switch n := node.(type) {
	case *ast.SwitchStmt:
		return n.Body
	case *ast.TypeSwitchStmt:
		return n.Body
	case *ast.SelectStmt:
		return n.Body
	}
	return nil
}

// target returns the statement that a break or a continue with no label is about, given the nodes around it.
func target(tok token.Token, path []ast.Node) ast.Node {
	for _, node := range path {
		if loopBody(node) != nil || tok == token.BREAK && clausesOf(node) != nil {
			return node
		}
	}
	return nil
}

func isNumber(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsNumeric != 0
}
