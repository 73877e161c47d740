package notimeout

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/send"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// fix bounds the one call by its progress, so that neither a long download nor the client's other callers suffer.
func fix(b *edit.Builder, f *finding.Fault) *analysis.SuggestedFix {
	call := b.CallAt(f.At)
	if call == nil || b.Mentions(call, "Bounded", "BoundedFunc") || retriesWithin(f) {
		return nil
	}
	switch client := send.Arg(b, call, syntax.Client); {
	case send.ByClient(b, call):
		send.WrapClient(b, call, b.Kit(call.Pos(), "Bounded")+"(", b.Wrap)
	case f.At.Instr == f.Request.Send.Instr && isExchange(b.Info, call):
		b.Wrap(call.Fun, b.Kit(call.Pos(), "BoundedFunc")+"(", ")")
	case client != nil && !send.Within(f.Request.Client, f.At) && !b.Info.Types[client].IsNil():
		b.Wrap(client, b.Kit(call.Pos(), "Bounded")+"(", ")")
	}
	return b.Fix("Fail the call after 16 minutes without progress")
}

// retriesWithin reports whether the client's transport may try again, for longer than the bound would allow.
func retriesWithin(f *finding.Fault) bool {
	beneath := f.Op.Site.Path()[len(f.Request.Send.Path()):]
	return slices.ContainsFunc(beneath, func(s *engine.Site) bool { return s.Loops() > 0 })
}

// isExchange reports whether a call takes a request alone, and returns a response and an error.
func isExchange(info *types.Info, call *ast.CallExpr) bool {
	signature, ok := info.TypeOf(call.Fun).Underlying().(*types.Signature)
	if !ok || signature.Params().Len() != 1 || signature.Results().Len() != 2 {
		return false
	}
	return syntax.Is(signature.Params().At(0).Type(), syntax.Request) &&
		syntax.Is(signature.Results().At(0).Type(), syntax.Response) && syntax.Is(signature.Results().At(1).Type(), syntax.Error)
}
