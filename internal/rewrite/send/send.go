// Package send finds the calls by which a request leaves, and wraps their clients and arguments.
package send

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// ByClient reports whether a call is that of an http.Client's Do, Get, Head,
// Post or PostForm, or of the function of net/http that has the same name.
func ByClient(b *edit.Builder, call *ast.CallExpr) bool { return byClient(b.Info, call) }

// ByDefault reports whether such a call names http.DefaultClient, or no client.
func ByDefault(b *edit.Builder, call *ast.CallExpr) bool { return byDefault(b.Info, call) }

func byClient(info *types.Info, call *ast.CallExpr) bool {
	callee := typeutil.StaticCallee(info, call)
	if callee == nil || !slices.Contains([]string{"Do", "Get", "Head", "Post", "PostForm"}, callee.Name()) {
		return false
	}
	return callee.FullName() == "net/http."+callee.Name() || callee.FullName() == "("+syntax.Client+")."+callee.Name()
}

// Arg returns the argument that a call passes to its only parameter of a type, or nil.
func Arg(b *edit.Builder, call *ast.CallExpr, typ string) (arg ast.Expr) {
	signature, ok := b.Info.TypeOf(call.Fun).Underlying().(*types.Signature)
	if !ok || len(call.Args) == 1 && signature.Params().Len() > 1 {
		return nil
	}
	for i := range min(signature.Params().Len(), len(call.Args)) {
		if syntax.Is(signature.Params().At(i).Type(), typ) {
			if arg != nil {
				return nil
			}
			arg = call.Args[i]
		}
	}
	return arg
}

// RequestArg returns the argument in which the call at a site is handed a request, or nil.
func RequestArg(b *edit.Builder, site *engine.Site, req *known.Request) ast.Expr {
	call := b.CallAt(site)
	if call == nil || Within(req.Made, site) {
		return nil
	}
	return Arg(b, call, syntax.Request)
}

// Within reports whether a site is a call, or is reached through it.
func Within(site, call *engine.Site) bool {
	path, prefix := site.Path(), call.Path()
	return len(path) >= len(prefix) && slices.EqualFunc(path[:len(prefix)], prefix, func(a, b *engine.Site) bool { return a.Instr == b.Instr })
}
