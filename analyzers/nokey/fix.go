package nokey

import (
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/carry"
	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/model"
	"github.com/retrylint/retrylint/internal/send"
	"github.com/retrylint/retrylint/internal/syntax"
)

// fix makes one key before the first attempt, and attaches it to the first call that has the client or the request.
func fix(b *edit.Builder, f *model.Fault) *analysis.SuggestedFix {
	if send.Nested(b, f) || !f.Retry.Single() {
		return nil
	}
	newKey := func(pos token.Pos) string { return b.Kit(pos, "NewKey") + "()" }
	path, frame := f.Op.Site.Path(), len(f.Retry.Site.Path())-1
	switch site := carrier(b, f, path[min(frame, len(path)):]); {
	case site != nil && site.Instr != f.Retry.Site.Instr:
		route := carry.To(b, f.Retry, site)
		if route == nil {
			return nil
		}
		key := route.Carry(carry.Value{Name: "idempotencyKey", Type: "string", Make: newKey, Alone: `""`})
		attach(b, b.CallAt(site), key)
		if route.Primer != nil {
			attach(b, route.Primer, key)
		}
	case send.Within(f.Retry.Site, f.At) && carrier(b, f, []*model.Site{f.At}) != nil:
		attach(b, b.CallAt(f.At), newKey(f.Pos())) // all attempts happen within this call
	}
	return b.Fix("Send one idempotency key on every attempt")
}

// carrier returns the first of some calls that sends this one request, and is given it or its client.
func carrier(b *edit.Builder, f *model.Fault, calls []*model.Site) *model.Site {
	for _, site := range calls {
		call := b.CallAt(site)
		if call != nil && send.ByClient(b, call) || send.RequestArg(b, site, f.Request) != nil && !fansOut(f, site) {
			return site
		}
	}
	return nil
}

// fansOut reports whether a call may send several requests, other than by the retry itself.
func fansOut(f *model.Fault, call *model.Site) bool {
	frame := len(f.Retry.Site.Path()) - 1
	for i, site := range f.Op.Site.Path() {
		if loops := site.Loops(); i >= len(call.Path()) && (loops > 1 || loops == 1 && i != frame) {
			return true
		}
	}
	return false
}

func attach(b *edit.Builder, call *ast.CallExpr, key string) {
	switch req := send.Arg(b, call, syntax.Request); {
	case b.Mentions(call, "Keyed", "KeyedRequest"):
		b.Spoil()
	case send.ByClient(b, call) && !(send.Bare(call) && unbounded(b, call)):
		send.WrapClient(b, call, b.Kit(call.Pos(), "Keyed")+"("+key+", ", b.WrapOutside)
	case req != nil:
		b.WrapOutside(req, b.Kit(call.Pos(), "KeyedRequest")+"("+key+", ", ")")
	default:
		b.Spoil()
	}
}

func unbounded(b *edit.Builder, call *ast.CallExpr) bool {
	return b.Finds(func(f *model.Fault) bool { return f.Kind == model.NoTimeout && f.Pos() == call.Lparen })
}
