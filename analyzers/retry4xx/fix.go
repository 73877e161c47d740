package retry4xx

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/cycle"
	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/model"
	"github.com/retrylint/retrylint/internal/send"
	"github.com/retrylint/retrylint/internal/syntax"
)

// fix stops the retry on a permanent status. It does so after the code has dealt with the
// response, and where it can, by the way out that the code takes when it has no attempts left.
func fix(b *edit.Builder, f *model.Fault) *analysis.SuggestedFix {
	c := cycle.Of(b, f.Retry)
	stop := stopper.inCycle
	if c == nil {
		c, stop = cycle.OfCallback(b, f.Retry), stopper.inCallback
	}
	if c == nil || c.Tried(c.Under(f.Outcomes...), "Hopeless") {
		return nil
	}
	c.NameError()
	s := stopper{Cycle: c, fault: f, flow: c.Under(f.Outcomes...)}
	if s.status = s.findStatus(); s.status == nil || !stop(s) {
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

// inCycle leaves the cycle by the best way that is safe, and reports whether there is one.
func (s stopper) inCycle() bool {
	c, f := s.Cycle, s.fault
	stops := slices.DeleteFunc(c.Stops(s.flow), s.hasNoReply)
	if c.Primed() && s.status.visible(c, c.Top().Pos()) && !c.GoesOn() {
		stops = []edit.Point{c.Top()}
	}
	canReturn := !c.EndsBatch() && (!s.endless() || !c.Unheeded()) && !slices.ContainsFunc(stops, func(p edit.Point) bool {
		return !c.CanReturn(p) || !c.GuardSees(p, s.flow, s.status.from)
	})

	limit, capped := c.Cap(f.Outcomes...)
	runsOut := c.RunsOut(f.Outcomes...)
	vague := capped && limit.Stops && s.saysLittle(edit.Statements(limit.Then)) || !capped && runsOut && s.saysLittle(c.Sequel())

	switch {
	case vague && canReturn:
		s.guard(stops, s.fail)
	case capped && s.canExtend(limit):
		s.extend(limit)
	case runsOut:
		s.guard(stops, c.Break)
	case canReturn && (s.endless() || s.hasNoFallback()):
		s.guard(stops, s.fail)
	default:
		return false
	}
	return len(stops) > 0
}

// hasNoReply reports whether a point is reached only when a client has failed to get any response.
func (s stopper) hasNoReply(p edit.Point) bool {
	err := s.Failing(p)
	reassigns := func(stmt *ast.AssignStmt) bool {
		return stmt.Pos() > s.Attempt.End() && stmt.Pos() < p.Pos() && slices.ContainsFunc(stmt.Lhs, func(e ast.Expr) bool { return syntax.Variable(s.Info, e) == err })
	}
	return err != nil && slices.Contains(s.Results(), err) && send.ByClient(s.Builder, s.Attempt) && !syntax.Has(s.Turn, reassigns)
}

func (s stopper) endless() bool {
	return slices.ContainsFunc(s.fault.Outcomes, func(o model.Outcome) bool { return s.Retry.Trials[o].Endless })
}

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

// handsOver reports whether a statement returns a response.
func (s stopper) handsOver(ret *ast.ReturnStmt) bool {
	return slices.ContainsFunc(ret.Results, func(e ast.Expr) bool {
		v := syntax.Variable(s.Info, e)
		return v != nil && syntax.Is(v.Type(), syntax.Response)
	})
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

// guard leaves the cycle at some points, on a permanent status.
func (s stopper) guard(stops []edit.Point, leave func(edit.Point) string) {
	for _, p := range stops {
		s.Guard(p, s.flow, func(at edit.Point) string {
			hopeless := s.hopeless(at.Pos(), func(flow cycle.Flow) bool { return flow.Passes(p) })
			return cycle.If(hopeless.String(), leave(at))
		})
	}
}

func (s stopper) fail(p edit.Point) string { return s.Return(p.Pos(), s.failure(p)) }

// failure spells the code's own error, or one that names the status.
func (s stopper) failure(p edit.Point) string {
	switch v := s.status.from; {
	case syntax.Is(v.Type(), syntax.Error):
		return v.Name()
	case syntax.Is(v.Type(), syntax.Response) || s.Failing(p) != nil:
		return s.Kit(p.Pos(), "Failure") + "(" + s.Failure(p, s.flow) + ")"
	default:
		code, _ := s.status.spell(s.Cycle, p.Pos())
		return s.Std(p.Pos(), "fmt", "Errorf") + `("the server answered %d", ` + code + ")"
	}
}

// saysLittle reports whether some statements do nothing but return an error that tells nothing of the last failure.
func (s stopper) saysLittle(list []ast.Stmt) bool {
	if len(list) == 0 {
		return false
	}
	ret, ok := list[0].(*ast.ReturnStmt)
	if !ok || len(ret.Results) == 0 {
		return false
	}
	err := ret.Results[len(ret.Results)-1]
	call, ok := err.(*ast.CallExpr)
	if !ok {
		sentinel := syntax.Variable(s.Info, err)
		return sentinel != nil && s.isPrivate(sentinel, isKept)
	}
	return syntax.MakesError(s.Info, call) && !syntax.Has(call, func(id *ast.Ident) bool {
		v := syntax.Variable(s.Info, id)
		return v != nil && (v == s.status.from || syntax.Is(v.Type(), syntax.Error) || s.holdsStatus(v))
	})
}

// hasNoFallback reports whether the retry can end in nothing better than an error, once a permanent status has come.
func (s stopper) hasNoFallback() bool {
	fails := func(stmt ast.Stmt) bool { return s.Fails(stmt) && !syntax.Has(stmt, s.handsOver) }
	goesPast := s.HasEnd()
	for stmt := range syntax.Nodes[ast.Stmt](s.Body) {
		if !s.Contains(stmt.Pos()) || stmt.Pos() < s.Attempt.Pos() || !s.flow.Runs(stmt) {
			continue
		}
		switch exit := stmt.(type) {
		case *ast.ReturnStmt:
			if !fails(exit) && !slices.ContainsFunc(s.Recursions(), func(call *ast.CallExpr) bool { return edit.Contains(exit, call.Pos()) }) {
				return false
			}
		case *ast.BranchStmt:
			if s.Leaves(exit) && (exit.Tok != token.BREAK || exit.Label != nil || s.Loop == nil) {
				return false
			}
			goesPast = goesPast || s.Leaves(exit)
		}
	}
	if !goesPast {
		return true
	}
	after := s.Sequel()
	if len(after) == 0 {
		return false
	}
	if test, ok := after[0].(*ast.IfStmt); ok && len(test.Body.List) == 1 && s.IsLimit(test.Cond) {
		return fails(test.Body.List[0])
	}
	return fails(after[0])
}
