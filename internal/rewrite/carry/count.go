package carry

import (
	"go/ast"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
)

// Count gives a function that retries by calling itself the number of the attempt, from 1, and returns its name.
func Count(b *edit.Builder, retry *retry.Retry, decl *ast.FuncDecl, calls []*ast.CallExpr) (name string) {
	h, ok := newHop(b, decl, calls, cargo{"Attempt", "a count of the attempts, from 1"})
	// A function can be split by one fix at a time, and that for its key goes first.
	keyless := b.HasFault(retry, "nokey", "keyinloop") && To(b, retry, retry.Op.Site) != nil
	if !ok || h.passed != nil || keyless {
		b.Spoil()
		return ""
	}
	name = b.Unused(decl, "attempt")
	h.split(b, name, "int", h.forward("1"))
	for _, call := range calls {
		h.redirect(b, call, name+"+1")
	}
	return name
}
