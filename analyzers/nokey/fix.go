package nokey

import (
	"go/token"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/rewrite/carry"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/send"
)

// fix makes one key before the first attempt, and attaches it to the first call that has the client or the request.
func fix(b *edit.Builder, f *finding.Fault) *analysis.SuggestedFix {
	if send.Nested(b, f) || !f.Retry.Single() {
		return nil
	}
	newKey := func(pos token.Pos) string { return b.Kit(pos, "NewKey") + "()" }
	key := carry.Value{Name: "idempotencyKey", Type: "string", Make: newKey, Alone: `""`}
	switch site, keyed := send.Carrier(b, f, f.Retry.Calls()...), toTwin(b, f); {
	case keyed != nil:
		keyed.Carry(key)
	case site != nil && site.Instr != f.Retry.Site.Instr:
		route := carry.To(b, f.Retry, site)
		if route == nil {
			return nil
		}
		send.Attach(b, route.Carry(key), site, route.Primer)
	case send.Within(f.Retry.Site, f.At) && send.Carrier(b, f, f.At) != nil:
		send.Attach(b, newKey(f.Pos()), f.At, nil) // all attempts happen within this call
	}
	return b.Fix("Send one idempotency key on every attempt")
}

// toTwin returns the route to a helper that an earlier fix has taught to send a key, or nil.
func toTwin(b *edit.Builder, f *finding.Fault) *carry.Route {
	for _, site := range f.Retry.Calls() {
		if route := carry.To(b, f.Retry, site); route != nil && route.Reuses() && route.Primer == nil {
			return route
		}
	}
	return nil
}
