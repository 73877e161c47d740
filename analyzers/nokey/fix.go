package nokey

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/rewrite/carry"
	"github.com/retrylint/retrylint/internal/rewrite/cycle"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/send"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/verify"
)

var fix = rule.Fixer{Draft: draft, Changes: verify.Details}

const title = "Send one idempotency key on every attempt"

// draft makes one key before the first attempt. It sets that as a header where the request is
// made, and failing that, attaches it to the first call that has the client or the request.
func draft(b *edit.Builder, f *finding.Fault) *edit.Fix {
	if f.Request.Send == nil || f.Op.Transport != known.HTTP || send.Nested(b, f) || !f.Retry.Single() {
		return nil
	}
	if keyed := toVariant(b, f); keyed != nil {
		keyed.Carry(key(b, f))
		return b.Fix(title)
	}
	if fix := setHeader(b.Afresh(), f); fix != nil {
		return fix
	}
	switch site := send.Carrier(b, f, f.Retry.Calls()...); {
	case site != nil && site.Instr != f.Retry.Site.Instr:
		route := carry.To(b, f.Retry, site)
		if route == nil {
			return nil
		}
		send.Attach(b, route.Carry(key(b, f)), site, route.Bypass)
	case send.Within(f.Retry.Site, f.At) && send.Carrier(b, f, f.At) != nil:
		send.Attach(b, send.NewKeyIn(b, b.CallAt(f.At), send.Proviso(b, f)), f.At, nil) // all attempts happen within this call
	}
	return b.Fix(title)
}

func key(b *edit.Builder, f *finding.Fault) carry.Value {
	newKey := func(pos token.Pos) string { return send.NewKey(b, pos) }
	return carry.Value{Name: "idempotencyKey", Type: "string", Comment: send.Proviso(b, f), Make: newKey, Alone: `""`}
}

// toVariant returns the route to a helper that an earlier fix has taught to send a key, or nil.
func toVariant(b *edit.Builder, f *finding.Fault) *carry.Route {
	for _, site := range f.Retry.Calls() {
		if route := carry.To(b, f.Retry, site); route != nil && route.Reuses() && route.Bypass == nil {
			return route
		}
	}
	return nil
}

// polls reports whether the retry also asks again after a success. A server that honours a key would give it the same answer for ever.
func polls(b *edit.Builder, f *finding.Fault) bool {
	c := cycle.Of(b, f.Retry)
	return c != nil && c.RepeatsSuccess()
}
