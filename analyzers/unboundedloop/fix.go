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
)

// fix counts the attempts, and returns the last failure when there have been too many.
func fix(b *edit.Builder, f *model.Fault) *analysis.SuggestedFix {
	c := cycle.Of(b, f.Retry)
	// Where one caller chooses to have no limit, a cap in the loop would overrule the others.
	if c == nil || !edit.Contains(c.Node, f.Pos()) || c.EndsBatch() {
		return nil
	}
	g := guard{Cycle: c, flow: c.Under(f.Outcomes...), limit: limit(f.Fit)}
	stops := c.Stops(g.flow)
	switch {
	case len(stops) == 0:
		return nil
	case c.Start == nil:
		g.countDepth(stops)
	case !c.Primed() && !slices.ContainsFunc(stops, c.AfterSuccess):
		g.countFailures(stops)
	case c.Loop != nil && !f.Retry.GoesOn():
		g.countTurns()
	}
	return b.Fix(fmt.Sprintf("Give up after %d attempts", g.limit))
}

// limit returns a round number of attempts, given how many fit in the time that a retry is granted.
func limit(fit float64) int {
	if fit == 0 {
		return 100
	}
	for _, n := range []int{10, 15, 20, 30, 50, 100, 200} {
		if float64(n) >= fit {
			return n
		}
	}
	return 300
}

// A guard ends a cycle at the limit.
type guard struct {
	*cycle.Cycle
	flow  cycle.Flow // under the failures that never end
	limit int
}

// countFailures counts where those failures lead round. If the cycle goes on after a success, that resets the count.
func (g guard) countFailures(stops []edit.Point) {
	if loop, ok := g.Loop.(*ast.ForStmt); ok && !g.Retry.GoesOn() && g.Between(loop.Pos(), loop.Body.Pos()) == "for " {
		attempt := g.Fresh(loop.Pos(), "attempt")
		g.Insert(loop.Body.Pos(), fmt.Sprintf("%[1]s := 1; ; %[1]s++ ", attempt))
		g.giveUp(stops, attempt+" >= ", attempt)
		return
	}
	attempts := g.Fresh(g.Start.Pos(), "attempts")
	g.Declare(g.Start, attempts+" := 0")
	g.giveUp(stops, attempts+"++; "+attempts+" >= ", attempts)
	if g.Retry.GoesOn() {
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
	if !ok || g.Retry.GoesOn() {
		g.Spoil()
		return
	}
	attempt := carry.Count(g.Builder, g.Retry, decl, g.Recursions())
	g.giveUp(stops, attempt+" >= ", attempt)
}

func (g guard) giveUp(stops []edit.Point, test, count string) {
	for _, p := range stops {
		g.InsertEarly(p, g.check(p, test, count))
	}
}

// check spells the statement that returns at a point, if a test that ends in the limit holds.
func (g guard) check(p edit.Point, test, count string) string {
	guarded := func(stmt ast.Stmt) bool { return cycle.CallsKit(g.Pass.TypesInfo, stmt, "GaveUp") }
	if !g.CanReturn(p) || slices.ContainsFunc(edit.Statements(p.Owner), guarded) {
		g.Spoil()
		return ""
	}
	failure := fmt.Sprintf("%s(%s, %s)", g.Kit(p.Pos(), "GaveUp"), count, g.Failure(p, g.flow))
	return cycle.If(fmt.Sprint(test, g.limit), g.Return(p.Pos(), failure))
}
