package remedy

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/rewrite/carry"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/send"
)

// This file holds the edits that change one request.

// precede changes a client that serves this one send and no other caller.
func (x *fixer) precede(code string) {
	root := rootOf(x.call)
	client := x.local(root)
	made := x.PosAt(x.fault.Request.Client)
	if client == nil || !ofLibrary(client.Type()) || namedOf(client.Type()).Obj().Name() != x.pkg.Policy {
		return
	}
	declaration := edit.Statement(x.Path(client.Pos()))
	stmt := edit.Statement(x.PathTo(x.call))
	if declaration == nil || stmt == nil || !edit.Contains(declaration, made) || x.Scope(declaration) != x.Scope(stmt) {
		return
	}
	for _, id := range x.Uses(client) {
		if id != root && (id.Pos() > stmt.Pos() || !x.setsUp(id)) {
			return
		}
	}
	x.InsertBefore(stmt, x.expand(code, "$0", root.Name))
}

// setsUp reports whether a name starts a statement that sets one of its fields, or only calls its setters.
func (x *fixer) setsUp(id *ast.Ident) bool {
	switch stmt := simpleStatement(x.PathTo(id)).(type) {
	case *ast.AssignStmt:
		return rootOf(stmt.Lhs[0]) == id && stmt.Lhs[0] != ast.Expr(id)
	case *ast.ExprStmt:
		return rootOf(stmt.X) == id && types.Identical(x.Info.TypeOf(stmt.X), x.Info.TypeOf(id))
	}
	return false
}

// local returns the variable that a name refers to, if a statement declares it.
func (x *fixer) local(id *ast.Ident) *types.Var {
	if v, ok := x.Info.Uses[id].(*types.Var); ok && v.Kind() == types.LocalVar {
		return v
	}
	return nil
}

func (x *fixer) setKey(code string) {
	stmt := edit.Statement(x.PathTo(x.call))
	if stmt == nil {
		return
	}
	if strings.HasPrefix(code, ".") {
		// The request must be made in this chain of calls, or else a later one might carry the same key.
		if method, ok := x.call.Fun.(*ast.SelectorExpr); ok && x.makesRequest(method.X) {
			x.Insert(method.X.End(), x.expand(code, "$key", x.key()))
		}
		return
	}
	arg, _ := x.call.Args[len(x.call.Args)-1].(*ast.Ident)
	if v := x.local(arg); v != nil && v.Pos() < stmt.Pos() && x.sentOnce(v, arg) {
		x.InsertBefore(stmt, x.expand(code, "$key", x.key(), "$1", arg.Name))
	}
}

// makesRequest reports whether a chain of calls starts from something other than the request that it ends in.
func (x *fixer) makesRequest(chain ast.Expr) bool {
	call, ok := chain.(*ast.CallExpr)
	if !ok {
		return false
	}
	u, known := callOf(x.Info, call)
	method, isMethod := call.Fun.(*ast.SelectorExpr)
	return known && isMethod && (strings.HasPrefix(u.member, x.pkg.Policy+".") || x.makesRequest(method.X))
}

// sentOnce reports whether a variable is handed to one call alone, and is otherwise only selected from.
func (x *fixer) sentOnce(v *types.Var, arg *ast.Ident) bool {
	return !slices.ContainsFunc(x.Uses(v), func(id *ast.Ident) bool {
		_, selected := x.PathTo(id)[1].(*ast.SelectorExpr)
		return id != arg && !selected
	})
}

// key returns the code for a key that is made once for each run of the retry.
func (x *fixer) key() string {
	f := x.fault
	key := carry.Value{Name: "idempotencyKey", Type: "string", Make: func(pos token.Pos) string { return send.NewKey(x.Builder, pos) }}
	if f.Rule == "nokey" {
		key.Comment = send.Proviso(x.Builder, f)
	}
	nested := f.Op.Transport == known.HTTP && send.Nested(x.Builder, f) // an SDK's own attempts share its key
	inLoop := slices.ContainsFunc(f.Request.Send.Path(), func(s *engine.Site) bool { return s.Loops() > 0 })
	within := slices.ContainsFunc(f.Retry.Site.Path(), func(s *engine.Site) bool { return s.Instr == f.Request.Send.Instr })
	if !nested && !inLoop && within {
		return send.NewKeyIn(x.Builder, x.call, key.Comment) // all attempts happen within this call
	}
	if !nested && !within {
		if route := carry.To(x.Builder, f.Retry, f.Request.Send); route != nil && route.Bypass == nil {
			return route.Carry(key)
		}
	}
	x.Spoil()
	return ""
}
