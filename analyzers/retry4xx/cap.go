package retry4xx

import (
	"go/ast"

	"github.com/retrylint/retrylint/internal/rewrite/cycle"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// canExtend reports whether a permanent status may take the way out of a cap. The status
// must lead there in the end as it is, and no response may be left open on the way.
func (s stopper) canExtend(limit cycle.Cap) bool {
	if s.endless() || !s.status.visible(s.Cycle, limit.Cond.Pos()) {
		return false
	}
	closesLater := syntax.Has(s.Body, func(stmt *ast.ExprStmt) bool {
		return stmt.Pos() > limit.Then.End() && s.Contains(stmt.Pos()) && s.flow.Runs(stmt) && s.ClosesBody(stmt)
	})
	return !limit.Stops || !closesLater || s.ClosesBody(limit.Then) || syntax.Has(limit.Then, s.handsOver) ||
		syntax.Has(limit.Then, func(*ast.BranchStmt) bool { return true })
}

// extend makes a permanent status count as having no attempts left.
func (s stopper) extend(limit cycle.Cap) {
	hopeless := s.hopeless(limit.Cond.Pos(), func(flow cycle.Flow) bool {
		sides := flow.Decides(limit.Cond)
		return sides.False && limit.Stops || sides.True && !limit.Stops
	})
	if limit.Stops {
		s.Insert(limit.Cond.End(), " || "+hopeless.String())
	} else {
		s.Insert(limit.Cond.End(), " && "+hopeless.negated())
	}
}
