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

// Length returns the argument that sets how long a wait is, or nil if the builder's file has none.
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

// Cancellable reports whether the cycle can be left at a point once its context has ended.
func (c *Cycle) Cancellable(p edit.Point) bool {
	return c.CanReturn(p) || c.canBreak(p) || c.canQuit(p)
}

func (c *Cycle) canBreak(p edit.Point) bool {
	return p.Pos() > c.Attempt.End() && c.RunsOut(c.Retry.Outcomes...) && c.endsTurn(p)
}

// canQuit reports whether the function has no results, and nothing to do but its loop.
func (c *Cycle) canQuit(p edit.Point) bool {
	return c.Signature.Results().Len() == 0 && c.Loop != nil && c.PointBefore(c.Start).Owner == c.Body && len(c.Sequel()) == 0 && c.skipsNothing(p)
}

// Cancel spells the statement that does so, given the context's error. It can stand in a select, if need be.
func (c *Cycle) Cancel(p edit.Point, cause string, inSelect bool) string {
	switch {
	case c.CanReturn(p):
		return c.Return(p.Pos(), cause)
	case !c.canBreak(p):
		return "return"
	case inSelect:
		return "break " + c.label()
	}
	return c.Break(p)
}

// endsTurn reports whether nothing of weight lies between a point and the next turn.
func (c *Cycle) endsTurn(p edit.Point) bool {
	flow := c.Under(c.Retry.Outcomes...)
	return slices.Contains(c.Stops(flow), p) || slices.Contains(c.Rounds(flow), p)
}
