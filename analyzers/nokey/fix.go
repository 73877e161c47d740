package nokey

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/carry"
	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/model"
	"github.com/retrylint/retrylint/internal/remedy"
	"github.com/retrylint/retrylint/internal/send"
)

// fix makes one key before the first attempt, and attaches it to the first call that has the client or the request.
func fix(pass *analysis.Pass, m *model.Result, f *model.Fault) *analysis.SuggestedFix {
	if own := remedy.Fix(pass, m, f); own != nil {
		return own
	}
	b := edit.New(pass, f)
	if b == nil || nested(m, f) || !f.Retry.Single() {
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
		attach(b, m, b.CallAt(site), key)
		if route.Primer != nil {
			attach(b, m, route.Primer, key)
		}
	case send.Within(f.Retry.Site, f.At) && carrier(b, f, []*model.Site{f.At}) != nil:
		attach(b, m, b.CallAt(f.At), newKey(f.Pos())) // all attempts happen within this call
	}
	return b.Fix("Send one idempotency key on every attempt")
}

// nested reports whether two retries repeat the request. A key for the inner one would differ between the outer one's attempts.
func nested(m *model.Result, f *model.Fault) bool {
	return slices.ContainsFunc(m.Faults, func(other *model.Fault) bool {
		return other.Kind == model.NestedRetry && other.Request.Send.Instr == f.Request.Send.Instr && model.Writes(other.Request)
	})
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

func attach(b *edit.Builder, m *model.Result, call *ast.CallExpr, key string) {
	switch req := send.Arg(b, call, send.Request); {
	case send.Mentions(b, call, "Keyed", "KeyedRequest"):
		b.Spoil()
	case send.ByClient(b, call) && !(send.Bare(call) && unbounded(m, call)):
		send.WrapClient(b, call, b.Kit(call.Pos(), "Keyed")+"("+key+", ", b.WrapOutside)
	case req != nil:
		b.WrapOutside(req, b.Kit(call.Pos(), "KeyedRequest")+"("+key+", ", ")")
	default:
		b.Spoil()
	}
}

func unbounded(m *model.Result, call *ast.CallExpr) bool {
	return slices.ContainsFunc(m.Faults, func(f *model.Fault) bool { return f.Kind == model.NoTimeout && f.Pos() == call.Lparen })
}
