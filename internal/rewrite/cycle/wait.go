package cycle

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// Length returns the argument that sets how long a wait is, or nil if the fix can edit none.
// Where a helper only passes its parameter on, it is the helper's argument: the helper may have other uses.
func Length(b *edit.Builder, r *retry.Retry, w known.Wait) (length ast.Expr) {
	if w.Set == nil || r.Library != nil {
		return nil
	}
	path, frame := w.Set.Path(), len(r.Site.Path())-1
	if len(path) <= frame || !path[frame].Caller.Same(r.Site.Caller) {
		return nil
	}
	for _, site := range slices.Backward(path[frame:]) {
		call := b.CallAt(site)
		if call == nil {
			continue
		}
		arg := onlyDuration(b.Info, call)
		if arg == nil {
			break
		}
		if length = arg; !isPlainParameter(b, arg) {
			break
		}
	}
	return length
}

func onlyDuration(info *types.Info, call *ast.CallExpr) ast.Expr {
	args := slices.DeleteFunc(slices.Clone(call.Args), func(arg ast.Expr) bool { return !syntax.Is(info.TypeOf(arg), syntax.Duration) })
	if len(args) != 1 {
		return nil
	}
	return args[0]
}

func isPlainParameter(b *edit.Builder, e ast.Expr) bool {
	info := b.Info
	v, fn := syntax.Variable(info, e), syntax.FuncAt(info, b.PathTo(e))
	is := func(e ast.Expr) bool { return syntax.Variable(info, e) == v }
	return fn.Body != nil && slices.Contains(slices.Collect(fn.Signature.Params().Variables()), v) &&
		!syntax.Has(fn.Body, func(s *ast.AssignStmt) bool { return slices.ContainsFunc(s.Lhs, is) })
}
