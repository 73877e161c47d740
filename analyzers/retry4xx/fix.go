package retry4xx

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/cycle"
	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/model"
)

// fix stops the retry on a permanent status. It does so after the code has dealt with the
// response, and where it can, by the way out that the code takes when it has no attempts left.
func fix(b *edit.Builder, f *model.Fault) *analysis.SuggestedFix {
	c := cycle.Of(b, f.Retry)
	if c == nil || c.Mentions("Hopeless", "StatusOf") {
		return nil
	}
	s := stopper{Cycle: c, fault: f, flow: c.Under(f.Outcomes...)}
	if s.status = s.findStatus(); s.status == nil {
		return nil
	}
	stops := c.Stops(s.flow)
	if c.Primed() && s.status.visible(c, c.Top().Pos()) && !f.Retry.GoesOn() {
		stops = []edit.Point{c.Top()}
	}
	canReturn := !c.EndsBatch() && !slices.ContainsFunc(stops, func(p edit.Point) bool { return !c.CanReturn(p) || !s.status.visible(c, p.Pos()) })

	switch limit, capped := c.Cap(f.Outcomes...); {
	case capped && s.status.visible(c, limit.Cond.Pos()) && (!canReturn || !limit.Stops || !s.saysLittle(edit.Statements(limit.Then))):
		s.extend(limit)
	case c.RunsOut(f.Outcomes...) && (!canReturn || !s.saysLittle(c.PointBefore(c.Start).After()[1:])):
		s.guard(stops, c.Break)
	case canReturn && (capped || c.RunsOut(f.Outcomes...) || s.hasNoFallback()):
		s.guard(stops, s.fail)
	default:
		return nil
	}
	return b.Fix("Stop on a status that no attempt can mend")
}

// A stopper mends one fault.
type stopper struct {
	*cycle.Cycle
	fault  *model.Fault
	flow   cycle.Flow // under the fault's statuses
	status *status
}

// extend makes a permanent status count as having no attempts left.
func (s stopper) extend(limit cycle.Cap) {
	hopeless := s.hopeless(limit.Cond.Pos(), func(flow cycle.Flow) bool {
		sides := flow.Decides(limit.Cond)
		return sides.False && limit.Stops || sides.True && !limit.Stops
	})
	switch {
	case limit.Stops:
		s.Insert(limit.Cond.End(), " || "+hopeless.String())
	default:
		s.Insert(limit.Cond.End(), " && "+hopeless.negated())
	}
}

// guard leaves the cycle at some points, on a permanent status.
func (s stopper) guard(stops []edit.Point, leave func(edit.Point) string) {
	for _, p := range stops {
		hopeless := s.hopeless(p.Pos(), func(flow cycle.Flow) bool { return flow.Passes(p) })
		s.InsertEarly(p, cycle.If(hopeless.String(), leave(p)))
	}
}

// fail spells the return of the code's own error, or of one that names the status.
func (s stopper) fail(p edit.Point) string {
	pos := p.Pos()
	switch v := s.status.from; {
	case cycle.Is(v.Type(), cycle.Error):
		return s.Return(pos, v.Name())
	case cycle.Is(v.Type(), cycle.Response) || s.Failing(p) != nil:
		return s.Return(pos, s.Kit(pos, "Failure")+"("+s.Failure(p, s.flow)+")")
	default:
		return s.Return(pos, s.Std(pos, "fmt", "Errorf")+`("the server answered %d", `+v.Name()+")")
	}
}

// saysLittle reports whether some statements do nothing but return a new error that tells nothing of the last failure.
func (s stopper) saysLittle(list []ast.Stmt) bool {
	if len(list) == 0 {
		return false
	}
	ret, ok := list[0].(*ast.ReturnStmt)
	if !ok || len(ret.Results) == 0 {
		return false
	}
	info := s.Pass.TypesInfo
	call, ok := ret.Results[len(ret.Results)-1].(*ast.CallExpr)
	return ok && cycle.MakesError(info, call) && !cycle.Has(call, func(id *ast.Ident) bool {
		v := cycle.Variable(info, id)
		return v != nil && (v == s.status.from || cycle.Is(v.Type(), cycle.Error) || s.holdsStatus(v))
	})
}

// hasNoFallback reports whether a retry with no cap in sight would end in nothing better than an
// error. It never ends, or it is not left by a jump to code that may try something else.
func (s stopper) hasNoFallback() bool {
	if !slices.ContainsFunc(s.fault.Outcomes, func(o model.Outcome) bool { return !s.Retry.Trials[o].Endless }) {
		return true
	}
	if loop, ok := s.Loop.(*ast.ForStmt); s.Loop != nil && (!ok || loop.Cond != nil) {
		after := s.PointBefore(s.Start).After()[1:]
		return len(after) > 0 && s.Fails(after[0])
	}
	return !cycle.Has(s.Body, func(stmt ast.Stmt) bool {
		if !s.Contains(stmt.Pos()) || stmt.Pos() < s.Attempt.Pos() || !s.flow.Runs(stmt) {
			return false
		}
		jump, jumps := stmt.(*ast.BranchStmt)
		_, returns := stmt.(*ast.ReturnStmt)
		return jumps && s.Leaves(jump) || returns && !s.Fails(stmt)
	})
}
