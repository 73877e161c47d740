package retry4xx

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/rewrite/cycle"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/send"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// fix stops the retry on a permanent status. It does so after the code has dealt with the
// response, and where it can, by the way out that the code takes when it has no attempts left.
// A callback that can ask for that is changed in preference to a loop that others use too.
func fix(b *edit.Builder, f *finding.Fault) *analysis.SuggestedFix {
	if len(blindly(f)) == 0 {
		return unlist(b, f)
	}
	if fix := stop(cycle.OfCallback(b.Afresh(), f.Retry), f, stopper.inCallback); fix != nil {
		return fix
	}
	return stop(cycle.Of(b, f.Retry), f, stopper.inCycle)
}

func stop(c *cycle.Cycle, f *finding.Fault, how func(stopper) bool) *analysis.SuggestedFix {
	if c == nil {
		return nil
	}
	f = unintended(c, f)
	s := stopper{Cycle: c, fault: f, flow: c.Under(f.Outcomes...)}
	if c.Tried(s.flow, "Hopeless") {
		return nil
	}
	c.NameError()
	if s.status = s.findStatus(); s.status == nil || !how(s) {
		return nil
	}
	return c.Fix("Stop on a status that no attempt can mend")
}

// A stopper mends one fault.
type stopper struct {
	*cycle.Cycle
	fault  *finding.Fault
	flow   cycle.Flow // under the fault's statuses
	status *status
}

// inCycle leaves the cycle by the best way that is safe, and reports whether there is one.
func (s stopper) inCycle() bool {
	c, f := s.Cycle, s.fault
	stops := slices.DeleteFunc(c.Stops(s.flow), s.hasNoReply)
	if c.AfterFirst() && s.status.visible(c, c.Top().Pos()) && !c.GoesOn() {
		stops = []edit.Point{c.Top()}
	}
	canReturn := !c.EndsBatch() && (!s.endless() || !c.Unheeded()) && !slices.ContainsFunc(stops, func(p edit.Point) bool {
		return !c.CanReturn(p) || !c.GuardSees(p, s.flow, s.status.from)
	})

	limit, capped := c.Cap(f.Outcomes...)
	runsOut := c.RunsOut(f.Outcomes...)
	var ending []ast.Stmt // what runs when no attempt is left
	if capped && limit.Stops {
		ending = edit.Statements(limit.Then)
	} else if !capped && runsOut {
		ending = c.Sequel()
	}

	switch {
	case canReturn && (s.saysLittle(ending) || s.onlyOverstates(ending)):
		s.guard(stops, s.fail)
	case slices.ContainsFunc(ending, s.logsExhaustion):
		return false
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
	isErr := func(e ast.Expr) bool { return syntax.Variable(s.Info, e) == err }
	reassigns := func(stmt *ast.AssignStmt) bool {
		return stmt.Pos() > s.Attempt.End() && stmt.Pos() < p.Pos() && slices.ContainsFunc(stmt.Lhs, isErr)
	}
	return err != nil && slices.Contains(s.Results(), err) && send.ByClient(s.Builder, s.Attempt) && !syntax.Has(s.Turn, reassigns)
}

func (s stopper) endless() bool {
	return slices.ContainsFunc(s.fault.Outcomes, func(o known.Outcome) bool { return s.Retry.Trials[o].Endless })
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
	case syntax.Is(v.Type(), syntax.Response) || s.Failed(p, s.flow) != nil:
		return s.Cause(p, s.flow)
	default:
		code, _ := s.status.spell(s.Cycle, p.Pos())
		return s.Std(p.Pos(), "fmt", "Errorf") + `("unexpected status %d", ` + code + ")"
	}
}
