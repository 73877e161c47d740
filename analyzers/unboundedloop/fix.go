package unboundedloop

import (
	"fmt"
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/carry"
	"github.com/retrylint/retrylint/internal/cycle"
	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/model"
	"github.com/retrylint/retrylint/internal/syntax"
)

// fix counts the attempts, and returns the last failure when there have been too many.
func fix(b *edit.Builder, f *model.Fault) *analysis.SuggestedFix {
	c := cycle.Of(b, f.Retry)
	// Where one caller chooses to have no limit, a cap in the loop would overrule the others.
	if c == nil || !edit.Contains(c.Node, f.Pos()) || c.EndsBatch() {
		return nil
	}
	g := guard{Cycle: c, flow: c.Under(f.Outcomes...), limit: cycle.Attempts(f)}
	stops := c.Stops(g.flow)
	switch {
	case len(stops) == 0 || slices.ContainsFunc(stops, g.guarded):
		return nil
	case c.Start == nil:
		g.countDepth(stops)
	case !c.Primed() && !slices.ContainsFunc(stops, c.AfterSuccess):
		g.countFailures(stops)
	case c.Loop != nil && !c.GoesOn():
		g.countTurns()
	}
	return b.Fix(fmt.Sprintf("Give up after %d attempts", g.limit))
}

// A guard ends a cycle at the limit.
type guard struct {
	*cycle.Cycle
	flow  cycle.Flow // under the failures that never end
	limit int
}

// guarded reports whether the way to a point has a cap already, which the model has not understood.
func (g guard) guarded(p edit.Point) bool {
	return syntax.Has(g.Body, func(s *ast.IfStmt) bool {
		return g.Contains(s.Pos()) && g.flow.Runs(s) && s.Pos() < p.Pos() &&
			len(s.Body.List) == 1 && g.Mentions(s.Body, "GaveUp")
	})
}

// countFailures counts where those failures lead round. If the cycle goes on after a success, that resets the count.
func (g guard) countFailures(stops []edit.Point) {
	if g.IsBare() && !g.GoesOn() {
		attempt := g.Fresh(g.Loop.Pos(), "attempt")
		g.Insert(g.Top().Owner.Pos(), fmt.Sprintf("%[1]s := 1; ; %[1]s++ ", attempt))
		g.giveUp(stops, attempt+" >= ", attempt)
		return
	}
	attempts := g.Fresh(g.Start.Pos(), "attempts")
	g.Declare(g.Start, attempts+" := 0")
	g.giveUp(stops, attempts+"++; "+attempts+" >= ", attempts)
	if g.GoesOn() {
		for _, p := range g.Rounds(g.Under(model.Success)) {
			if g.AfterSuccess(p) {
				g.InsertLate(p, attempts+" = 0")
			}
		}
	}
}

// countTurns counts at the top of a loop whose header notices success.
func (g guard) countTurns() {
	attempts, made := g.Fresh(g.Start.Pos(), "attempts"), 0
	if g.Primed() {
		made = 1
	}
	g.Declare(g.Start, fmt.Sprintf("%s := %d", attempts, made))
	g.InsertEarly(g.Top(), g.check(g.Top(), attempts+" >= ", attempts)+"\n"+attempts+"++")
}

// countDepth counts in a parameter that a twin of the function takes.
func (g guard) countDepth(stops []edit.Point) {
	decl, ok := g.Node.(*ast.FuncDecl)
	if !ok || g.GoesOn() {
		g.Spoil()
		return
	}
	attempt := carry.Count(g.Builder, g.Retry, decl, g.Recursions())
	g.giveUp(stops, attempt+" >= ", attempt)
}

func (g guard) giveUp(stops []edit.Point, test, count string) {
	for _, p := range stops {
		g.Guard(p, g.flow, func(at edit.Point) string { return g.check(at, test, count) })
	}
}

// check spells the statement that returns at a point, if a test that ends in the limit holds.
func (g guard) check(p edit.Point, test, count string) string {
	if !g.CanReturn(p) {
		g.Spoil()
		return ""
	}
	failure := fmt.Sprintf("%s(%s, %s)", g.Kit(p.Pos(), "GaveUp"), count, g.Failure(p, g.flow))
	return cycle.If(fmt.Sprint(test, g.limit), g.Return(p.Pos(), failure))
}
