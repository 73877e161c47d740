package keyinloop

import (
	"fmt"
	"go/ast"
	"go/token"
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/carry"
	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/send"
)

// inTransport reports whether the key is made by the transport of a client that the retry calls.
func (x fixer) inTransport() bool {
	client := x.fault.Request.Send
	return send.Within(x.fault.At, client) && !send.Within(x.fault.Retry.Site, client)
}

// yieldToCaller makes the key before the retry, and has the transport make one only for other callers.
func (x fixer) yieldToCaller(key ast.Expr) {
	f := x.fault
	route, sending := carry.To(x.Builder, f.Retry, f.Request.Send), x.CallAt(f.Request.Send)
	stmt, header := x.stamp(key)
	if route == nil || route.Primer != nil || stmt == nil || !x.movable(route, key) ||
		!send.ByClient(x.Builder, sending) || send.Bare(sending) || send.Mentions(x.Builder, sending, "Keyed") {
		return
	}
	name := route.Carry(carry.Value{Name: keyName, Type: "string", Make: func(token.Pos) string { return x.Text(key) }, Alone: `""`})
	send.WrapClient(x.Builder, sending, x.Kit(sending.Pos(), "Keyed")+"("+name+", ", x.WrapOutside)
	indent := x.Indent(stmt.Pos())
	x.InsertBefore(stmt, fmt.Sprintf("if !%s(%s) {", x.Kit(stmt.Pos(), "HasKey"), x.Text(header)))
	x.Insert(stmt.Pos(), "\t")
	x.Insert(x.LineEnd(stmt.End()), "\n"+indent+"}")
}

// stamp returns the statement header.Set("Idempotency-Key", key), if the transport has cloned the
// request. Else the key would stay in the caller's header, and be taken for the next request's own.
func (x fixer) stamp(key ast.Expr) (stmt ast.Stmt, header ast.Expr) {
	setting := x.CallAt(x.fault.Request.Key.Set)
	if setting == nil || !slices.Contains(setting.Args, key) || http.CanonicalHeaderKey(x.fault.Request.Key.Name) != "Idempotency-Key" {
		return nil, nil
	}
	path := x.PathTo(setting)
	method, ok := setting.Fun.(*ast.SelectorExpr)
	if stmt = edit.Statement(path); !ok || ast.Node(stmt) != path[1] || x.info.TypeOf(method.X).String() != "net/http.Header" {
		return nil, nil
	}
	for node := range ast.Preorder(x.Scope(stmt)) {
		if clone, ok := node.(*ast.SelectorExpr); ok && clone.Sel.Name == "Clone" && clone.Pos() < stmt.Pos() {
			return stmt, method.X
		}
	}
	return nil, nil
}
