package syntax

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// The types that matter to a retry, as [Is] takes them.
const (
	Error    = "error"
	Response = "*net/http.Response"
	Client   = "*net/http.Client"
	Request  = "*net/http.Request"
	Context  = "context.Context"
	Duration = "time.Duration"
)

// Is reports whether a type has the given full name.
func Is(t types.Type, name string) bool { return t != nil && types.Unalias(t).String() == name }

// IsNumber reports whether a type is numeric, as a count or a duration is.
func IsNumber(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsNumeric != 0
}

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

// Variable returns the variable or field that an expression names, or nil.
func Variable(info *types.Info, e ast.Expr) *types.Var {
	if selector, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		e = selector.Sel
	}
	id, _ := ast.Unparen(e).(*ast.Ident)
	v, _ := info.ObjectOf(id).(*types.Var)
	return v
}
