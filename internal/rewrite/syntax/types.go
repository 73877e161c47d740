package syntax

import (
	"go/ast"
	"go/constant"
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

// TypeName returns the declaration of a package's named type or alias, or of the one that a pointer points to. Else it returns nil.
func TypeName(t types.Type) *types.TypeName {
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := t.(interface{ Obj() *types.TypeName }); ok && named.Obj().Pkg() != nil {
		return named.Obj()
	}
	return nil
}

// String returns the value of an expression that is a constant string, and "" for any other.
func String(info *types.Info, e ast.Expr) string {
	if v := info.Types[e].Value; v != nil && v.Kind() == constant.String {
		return constant.StringVal(v)
	}
	return ""
}

// IsBackground reports whether an expression makes a context that never ends.
func IsBackground(info *types.Info, e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	return ok && (Callee(info, call) == "context.Background" || Callee(info, call) == "context.TODO")
}

// IsError reports whether a type implements error. The invalid type, which the name of a package has, does not.
func IsError(t types.Type) bool {
	return t != nil && t != types.Typ[types.Invalid] && types.AssignableTo(t, types.Universe.Lookup("error").Type())
}

// Int returns the value of an expression that is a constant integer, and 0 for any other.
func Int(info *types.Info, e ast.Expr) int {
	if v := info.Types[e].Value; v != nil && v.Kind() == constant.Int {
		n, _ := constant.Int64Val(v)
		return int(n)
	}
	return 0
}
