package keyinloop

import (
	"go/ast"
	"net/http"

	"github.com/retrylint/retrylint/internal/rewrite/carry"
	"github.com/retrylint/retrylint/internal/rewrite/send"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// yieldToCaller makes the key before the retry, and has the transport or the helper that stamps the request prefer it to its own.
func (x fixer) yieldToCaller(key ast.Expr) {
	f := x.fault
	carrier, header := send.Carrier(x.Builder, f, f.Retry.Calls()...), x.stampedHeader(key)
	if carrier == nil || header == nil || !send.Within(f.At, carrier) {
		return
	}
	route := carry.To(x.Builder, f.Retry, carrier)
	if route == nil || !x.movable(route, key) {
		return
	}
	value := x.value(key)
	value.Alone = `""`
	send.Attach(x.Builder, route.Carry(value), carrier, route.Bypass)
	x.Wrap(key, x.Kit(key.Pos(), "KeyOr")+"("+x.Text(header)+", ", ")")
}

// stampedHeader returns the header in header.Set("Idempotency-Key", key), or nil if the key is set in another way.
func (x fixer) stampedHeader(key ast.Expr) ast.Expr {
	setting, ok := x.PathTo(key)[1].(*ast.CallExpr)
	if !ok || len(setting.Args) != 2 || http.CanonicalHeaderKey(x.fault.Request.Key.Name) != "Idempotency-Key" {
		return nil
	}
	if method, ok := setting.Fun.(*ast.SelectorExpr); ok && syntax.Is(x.Info.TypeOf(method.X), "net/http.Header") {
		return method.X
	}
	return nil
}
