package unboundedloop

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/rewrite/carry"
	"github.com/retrylint/retrylint/internal/rewrite/cycle"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// fix counts the attempts, and returns the last failure when there have been too many.
func fix(b *edit.Builder, f *finding.Fault) *analysis.SuggestedFix {
	c := cycle.Of(b, f.Retry)
	if c == nil || !c.Answers(f) || c.EndsBatch() || c.Unheeded() || c.Supervised() || c.Resubscribes() {
		return nil
	}
	c.NameError()
	g := guard{Cycle: c, flow: c.Under(f.Outcomes...), limit: cycle.Attempts(b, f)}
	stops := c.Stops(g.flow)
	switch {
	case len(stops) == 0 || slices.ContainsFunc(stops, g.guarded):
		return nil
	case c.Start == nil:
		g.countDepth(stops)
	case !c.AfterFirst() && !slices.ContainsFunc(stops, g.blind):
		g.countFailures(stops)
	case c.Loop != nil && !c.GoesOn():
		g.countTurns()
	default:
		return nil
	}
	return b.Fix(fmt.Sprintf("Give up after %d attempts", g.limit))
}

const givingUp = `("giving up after %d attempts: `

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
			len(s.Body.List) == 1 && (g.Mentions(s.Body, "GaveUp") || strings.Contains(g.Text(s.Body), givingUp))
	})
}

// blind reports whether a success may come to a stop, and cannot be told from a failure there.
func (g guard) blind(p edit.Point) bool {
	return g.AfterSuccess(p) && (g.GoesOn() || g.Unfinished(p) == "")
}

// countFailures counts where those failures lead round. If the cycle goes on after a success, that resets the count.
func (g guard) countFailures(stops []edit.Point) {
	if !g.GoesOn() {
		if counter, ok := g.EnsureCounter(); ok {
			made := counter.Name
			if counter.First == 0 {
				made += "+1"
			}
			g.giveUp(stops, "", made)
			return
		}
	}
	attempts := g.declare(g.Start, 0)
	g.giveUp(stops, attempts+"++; ", attempts)
	if g.GoesOn() {
		for _, p := range g.Rounds(g.Under(known.OK)) {
			if g.AfterSuccess(p) {
				g.InsertLate(p, attempts+" = 0")
			}
		}
	}
}

// countTurns counts at the top of a loop whose header notices success.
func (g guard) countTurns() {
	made := 0
	if g.AfterFirst() {
		made = 1
	}
	attempts := g.declare(g.Start, made)
	g.InsertEarly(g.Top(), g.check(g.Top(), g.reached(attempts), attempts)+"\n"+attempts+"++")
}

// countDepth counts in a parameter that a variant of the function takes, or beside a closure.
func (g guard) countDepth(stops []edit.Point) {
	decl, declared := g.Node.(*ast.FuncDecl)
	switch start := carry.SoleRun(g.Builder, g.Node); {
	case g.GoesOn() || !declared && start == nil:
		g.Spoil()
	case declared:
		g.giveUp(stops, "", carry.Count(g.Builder, g.Retry, decl, g.Recursions()))
	default:
		attempts := g.declare(start, 0)
		g.giveUp(stops, attempts+"++; ", attempts)
	}
}

// declare adds a count of the attempts above a statement, and returns its name.
func (g guard) declare(start ast.Stmt, made int) string {
	attempts := g.Fresh(start.Pos(), "attempts")
	g.Declare(start, fmt.Sprintf("%s := %d", attempts, made))
	return attempts
}

// giveUp tests the count at each stop, after an optional step.
func (g guard) giveUp(stops []edit.Point, step, count string) {
	for _, p := range stops {
		test := step + g.reached(count)
		if g.Start != nil && g.AfterSuccess(p) {
			test += " && " + g.Unfinished(p)
		}
		g.Guard(p, g.flow, func(at edit.Point) string { return g.check(at, test, count) })
	}
}

func (g guard) reached(count string) string { return fmt.Sprint(count, " >= ", g.limit) }

// check spells the statement that returns at a point, if a test holds.
func (g guard) check(p edit.Point, test, count string) string {
	if !g.CanReturn(p) {
		g.Spoil()
		return ""
	}
	errorf, cause := g.Std(p.Pos(), "fmt", "Errorf"), g.Cause(p, g.flow)
	if made, ok := strings.CutPrefix(cause, errorf+`("`); ok {
		cause = strings.Replace(made, ", ", ", "+count+", ", 1)
	} else {
		cause = `%w", ` + count + ", " + cause + ")"
	}
	return cycle.If(test, g.Return(p.Pos(), errorf+givingUp+cause))
}
