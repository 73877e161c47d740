package remedy

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/known/library"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// This file holds the edits that change a policy.

func (x *fixer) replace(code string) {
	if method, ok := x.call.Fun.(*ast.SelectorExpr); ok && x.Info.Selections[method] != nil {
		x.ReplaceRange(method.Sel.Pos(), x.call.End(), x.expand(code))
	} else if x.goesToLibrary(x.call) {
		x.Replace(x.call, x.expand(code))
	}
}

// goesToLibrary reports whether a value is used only as an argument of the library's
// functions, within one function. Its type is then free, and no goroutines share it.
func (x *fixer) goesToLibrary(e ast.Expr) bool {
	path := x.PathTo(e)
	if call, ok := path[1].(*ast.CallExpr); ok {
		_, known := callOf(x.Info, call)
		return known && edit.Statement(path) != nil
	}
	v := x.declaredBy(e)
	return v != nil && !slices.ContainsFunc(x.Uses(v), func(id *ast.Ident) bool {
		return edit.Innermost[*ast.FuncLit](x.PathTo(id)) != edit.Innermost[*ast.FuncLit](path) || !x.goesToLibrary(id)
	})
}

// declaredBy returns the variable v of a statement "v := e", or nil.
func (x *fixer) declaredBy(e ast.Expr) *types.Var {
	stmt, ok := x.PathTo(e)[1].(*ast.AssignStmt)
	if !ok || stmt.Tok != token.DEFINE || len(stmt.Lhs) != 1 {
		return nil
	}
	v, _ := x.Info.Defs[rootOf(stmt.Lhs[0])].(*types.Var)
	return v
}

func (x *fixer) appendArg(code string) {
	if len(x.call.Args) == 0 {
		return
	}
	last := x.call.Args[len(x.call.Args)-1]
	if !x.call.Ellipsis.IsValid() {
		x.Insert(last.End(), ", "+x.expand(code))
	} else if option := namedOf(x.Info.TypeOf(last)); option != nil {
		// In a new slice, since the options may be shared.
		x.Wrap(last, "append([]"+x.libraryMember(last.Pos(), option.Obj().Name())+"{"+x.expand(code)+"}, ", "...)")
	}
}

func (x *fixer) assign(code string) {
	value := x.value
	if x.call != nil && len(x.call.Args) == 1 {
		value = x.call.Args[0]
	}
	switch {
	case value != nil && isLiteral(value):
		x.Replace(value, x.expand(code))
	case value == nil && x.literal != nil && len(x.literal.Elts) > 0:
		x.AddField(x.literal, x.member[strings.IndexByte(x.member, '.')+1:], x.expand(code))
	}
}

// isLiteral reports whether an expression is a constant that names nothing, so that no import or constant loses its use.
func isLiteral(e ast.Expr) bool {
	if sign, ok := e.(*ast.UnaryExpr); ok {
		e = sign.X
	}
	_, ok := e.(*ast.BasicLit)
	return ok
}

func (x *fixer) wrap(w library.Wrap) {
	if w.Arg > len(x.call.Args) {
		return
	}
	arg, before, after := x.call.Args[w.Arg-1], x.expand(w.Before), x.expand(w.After)
	if w.Outer {
		x.WrapOutside(arg, before, after)
	} else {
		x.Wrap(arg, before, after)
	}
}

func (x *fixer) guard(code string) {
	given := x.value
	if x.call != nil {
		given = x.call.Args[0]
	}
	fn := x.function(given)
	if fn.Body == nil || len(fn.Body.List) == 0 || len(x.fault.Spared()) > 0 {
		return
	}
	for i, param := range slices.Collect(fn.Signature.Params().Variables()) {
		placeholder := "$" + strconv.Itoa(i+1)
		if strings.Contains(code, placeholder) && (param.Name() == "" || param.Name() == "_") {
			return
		}
		code = strings.ReplaceAll(code, placeholder, param.Name())
	}
	x.InsertBefore(fn.Body.List[0], x.expand(code))
}

// function returns the literal that an expression is, or the function that it names if that is in the file and has no other use.
func (x *fixer) function(e ast.Expr) syntax.Func {
	switch e := e.(type) {
	case *ast.FuncLit:
		return syntax.FuncAt(x.Info, x.PathTo(e))
	case *ast.Ident:
		if fn, ok := x.Info.Uses[e].(*types.Func); ok && len(x.Uses(fn)) == 1 {
			return syntax.FuncAt(x.Info, x.Path(fn.Pos()))
		}
	}
	return syntax.Func{}
}

func (x *fixer) follow(code string) {
	stmt, ok := x.PathTo(x.call)[1].(*ast.AssignStmt)
	if ok && len(stmt.Lhs) == 1 && ast.Stmt(stmt) == edit.Statement(x.PathTo(stmt)) && x.repeatable(stmt.Lhs[0]) {
		x.InsertAfter(stmt, x.expand(code, "$0", x.Text(stmt.Lhs[0])))
	}
}
