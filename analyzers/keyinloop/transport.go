package keyinloop

import (
	"go/ast"
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/carry"
	"github.com/retrylint/retrylint/internal/send"
	"github.com/retrylint/retrylint/internal/syntax"
)

// inTransport reports whether the key is made by the transport of a client that the retry calls.
func (x fixer) inTransport() bool {
	client := x.fault.Request.Send
	return send.Within(x.fault.At, client) && !send.Within(x.fault.Retry.Site, client)
}

// yieldToCaller makes the key before the retry, and has the transport prefer it to its own.
func (x fixer) yieldToCaller(key ast.Expr) {
	f := x.fault
	route, sending := carry.To(x.Builder, f.Retry, f.Request.Send), x.CallAt(f.Request.Send)
	header := x.stampedHeader(key)
	if route == nil || route.Primer != nil || header == nil || !x.movable(route, key) ||
		!send.ByClient(x.Builder, sending) || send.Bare(sending) || x.Mentions(sending, "Keyed") {
		return
	}
	value := x.value(key)
	value.Alone = `""`
	name := route.Carry(value)
	send.WrapClient(x.Builder, sending, x.Kit(sending.Pos(), "Keyed")+"("+name+", ", x.WrapOutside)
	x.Wrap(key, x.Kit(key.Pos(), "KeyOr")+"("+x.Text(header)+", ", ")")
}

// stampedHeader returns the header in header.Set("Idempotency-Key", key), or nil if the key is set in another way.
func (x fixer) stampedHeader(key ast.Expr) ast.Expr {
	setting := x.CallAt(x.fault.Request.Key.Set)
	if setting == nil || !slices.Contains(setting.Args, key) || http.CanonicalHeaderKey(x.fault.Request.Key.Name) != "Idempotency-Key" {
		return nil
	}
	if method, ok := setting.Fun.(*ast.SelectorExpr); ok && syntax.Is(x.Info.TypeOf(method.X), "net/http.Header") {
		return method.X
	}
	return nil
}
