package keyinloop

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/rewrite/carry"
	"github.com/retrylint/retrylint/internal/rewrite/cycle"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/send"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// supplyToken is for a client in another package that makes up a key whenever its input has none. It gives
// the input one before the retry. That is done on a copy, or a caller who reuses the input would reuse the key.
func (x fixer) supplyToken() {
	f := x.fault
	call, route := x.CallAt(f.At), carry.To(x.Builder, f.Retry, f.At)
	if call == nil || f.Request.Key.Drawn == nil || f.Request.Key.Drawn.Home() || route == nil || !route.Direct() || route.Bypass != nil {
		return
	}
	for _, arg := range call.Args {
		input, token := x.inputWithToken(arg, route.Start)
		if token == nil {
			continue
		}
		pos := route.Start.Pos()
		copied, key := x.Fresh(pos, "keyed"), x.Fresh(pos, keyName)
		unset, value := `""`, key
		if !syntax.Is(token.Type(), "string") {
			unset, value = "nil", "&"+key
		}
		x.InsertBefore(route.Start, cycle.If(
			fmt.Sprintf("%s != nil && %[1]s.%s == %s", input, token.Name(), unset),
			fmt.Sprintf("%s, %s := *%s, %s\n%[1]s.%[5]s = %[6]s\n%[3]s = &%[1]s", copied, key, input, send.NewKey(x.Builder, pos), token.Name(), value)))
		return
	}
}

// inputWithToken returns the name of a parameter that points to a struct, and the struct's field for the key.
// The field is nil unless the argument is such a parameter, and that is its only use.
func (x fixer) inputWithToken(arg ast.Expr, start ast.Stmt) (input string, token *types.Var) {
	v := syntax.Variable(x.Info, arg)
	if v == nil || v.Kind() != types.ParamVar || len(x.Uses(v)) != 1 || !edit.Contains(x.Scope(start), v.Pos()) {
		return "", nil
	}
	if _, points := v.Type().(*types.Pointer); !points {
		return "", nil
	}
	member, index, _ := types.LookupFieldOrMethod(v.Type(), true, x.Pass.Pkg, x.fault.Request.Key.Name)
	field, ok := member.(*types.Var)
	if !ok || len(index) != 1 || !slices.Contains([]string{"string", "*string"}, field.Type().String()) {
		return "", nil
	}
	return v.Name(), field
}
