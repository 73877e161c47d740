package keyctx

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/verify"
)

var fix = rule.Fixer{Draft: draft, Changes: verify.Details}

// draft gives each write a context of its own, which keeps the request's values.
func draft(b *edit.Builder, f *finding.Fault) *edit.Fix {
	if !b.HasGo(f.Pos(), "go1.21") {
		return nil // WithoutCancel is newer
	}
	detached := map[ast.Node]*ast.CallExpr{} // by block, since each can declare the names once
	for _, write := range f.Events[:len(f.Events)-1] {
		call := b.CallAt(departure(write, f.Work()))
		if call == nil {
			return nil
		}
		stmt := edit.Statement(b.PathTo(call))
		if stmt == nil {
			return nil
		}
		block := b.PathTo(stmt)[1]
		if detached[block] != call && (detached[block] != nil || !detach(b, stmt, call, b.PosAt(f.Work().CallNear(write)))) {
			return nil
		}
		detached[block] = call
	}
	return b.Fix("Save the record under a context that outlasts the request")
}

// detach replaces the context of a call, and reports whether it could.
func detach(b *edit.Builder, stmt ast.Stmt, call *ast.CallExpr, work token.Pos) bool {
	i := slices.IndexFunc(call.Args, func(arg ast.Expr) bool { return types.TypeString(b.Info.TypeOf(arg), nil) == "context.Context" })
	if i < 0 || !runsAtOnce(b, stmt, call, work) || !movable(b, call.Args[i], stmt) {
		return false
	}
	at := stmt.Pos()
	ctx, cancel := b.Fresh(at, "saveCtx"), b.Fresh(at, "cancelSave")
	b.Declare(stmt, fmt.Sprintf("%s, %s := %s(%s(%s), 5*%s)\ndefer %[2]s()", ctx, cancel,
		b.Std(at, "context", "WithTimeout"), b.Std(at, "context", "WithoutCancel"), b.Text(call.Args[i]), b.Std(at, "time", "Second")))
	b.Replace(call.Args[i], ctx)
	return true
}

// runsAtOnce reports whether a call is the first thing that its statement does, and the statement runs once in its function.
// Otherwise the timeout would run during other work, or the deferred calls would pile up.
func runsAtOnce(b *edit.Builder, stmt ast.Stmt, call *ast.CallExpr, work token.Pos) bool {
	for _, node := range []ast.Node{stmt, b.Scope(stmt)} {
		switch node.(type) {
		case *ast.DeferStmt, *ast.GoStmt, *ast.ForStmt, *ast.RangeStmt:
			return false
		}
	}
	for node := range ast.Preorder(stmt) {
		if earlier, ok := node.(*ast.CallExpr); ok && earlier.End() <= call.Pos() {
			return false
		}
	}
	return !edit.Contains(call, work)
}

// movable reports whether an expression means the same just before its statement.
func movable(b *edit.Builder, e ast.Expr, stmt ast.Stmt) bool {
	for node := range ast.Preorder(e) {
		if id, ok := node.(*ast.Ident); ok && b.Info.Uses[id] != nil && edit.Contains(stmt, b.Info.Uses[id].Pos()) {
			return false
		}
	}
	return true
}
