package cycle

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// Stops returns the points at which a flow that is about to go round could stop instead.
// At each the failure has been dealt with, and if possible the wait is still to come.
func (c *Cycle) Stops(flow Flow) (points []edit.Point) {
	for _, round := range c.Rounds(flow) {
		for _, p := range c.aheadOfWait(round, flow) {
			if !slices.Contains(points, p) {
				points = append(points, p)
			}
		}
	}
	return points
}

// aheadOfWait moves a point up over the wait, if nothing of weight lies between them.
func (c *Cycle) aheadOfWait(p edit.Point, flow Flow) []edit.Point {
	best := []edit.Point{p}
	for i, stmt := range slices.Backward(p.Before()) {
		// A call that follows the wait is there for the next attempt.
		prepares := c.skippable(stmt) && slices.ContainsFunc(p.Before()[:i], c.isWait)
		if !c.idle(stmt) && !prepares {
			if out, ok := c.outletsOf(stmt, flow); ok && out.noElse == nil && len(out.points) > 0 && c.waitsIn(stmt) {
				return out.points
			}
			return best
		}
		if c.waitsIn(stmt) || c.setsTimer(stmt) || c.announces(stmt) {
			best = []edit.Point{{Owner: p.Owner, Index: i}}
		}
	}
	if clause, ok := p.Owner.(*ast.CommClause); ok {
		if wait := edit.Statement(c.PathTo(clause)); c.isWait(wait) {
			return c.aheadOfWait(c.PointBefore(wait), flow)
		}
	}
	return best
}

// outlets are the ways by which a flow comes out of the branches of a statement.
type outlets struct {
	points []edit.Point // each ahead of the branch's wait
	noElse *ast.IfStmt  // that it may pass by
}

// outletsOf returns those that follow the attempt. It fails if a flow can get past the statement in another way.
func (c *Cycle) outletsOf(stmt ast.Stmt, flow Flow) (out outlets, ok bool) {
	var ends []edit.Point
	switch s := syntax.Unlabelled(stmt).(type) {
	case *ast.BlockStmt:
		ends, ok = []edit.Point{edit.End(s)}, true
	case *ast.IfStmt:
		switch ends, ok = []edit.Point{edit.End(s.Body)}, true; {
		case edit.Contains(s.Body, c.Attempt.Pos()) || !flow.Decides(s.Cond).False:
		case s.Else == nil:
			out.noElse = s
		case edit.Contains(s.Else, c.Attempt.Pos()):
			return c.outletsOf(s.Else, flow)
		default:
			out, ok = c.outletsOf(s.Else, flow)
		}
	case *ast.SwitchStmt, *ast.SelectStmt:
		ends, ok = c.clauseEnds(s)
	}
	for _, end := range ends {
		if flow.Passes(end) {
			out.points = append(out.points, c.aheadOfWait(end, flow)...)
		}
	}
	return out, ok
}

// clauseEnds returns the points at which control leaves the clauses of a switch or a select after the attempt,
// and whether it has to take one of them.
func (c *Cycle) clauseEnds(stmt ast.Stmt) (ends []edit.Point, all bool) {
	clauses := syntax.Clauses(stmt).List
	if i := slices.IndexFunc(clauses, func(clause ast.Stmt) bool { return edit.Contains(clause, c.Attempt.Pos()) }); i >= 0 {
		clauses, all = clauses[i:i+1], !fallsThrough(clauses[i])
	}
	for _, clause := range clauses {
		if values, ok := clause.(*ast.CaseClause); !ok || values.List == nil {
			all = true
		}
		for jump := range syntax.Nodes[*ast.BranchStmt](clause) {
			if jump.Tok == token.BREAK && jump.Label == nil && syntax.Target(jump.Tok, c.PathTo(jump)) == stmt {
				ends = append(ends, c.PointBefore(jump))
			}
		}
		if !fallsThrough(clause) {
			ends = append(ends, edit.End(clause))
		}
	}
	return ends, all
}
