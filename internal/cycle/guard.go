package cycle

import (
	"go/ast"
	"slices"

	"github.com/retrylint/retrylint/internal/edit"
)

// Guard adds an if statement at a stop of a flow, given how to spell it at a point.
// If an earlier if statement alone can name the attempt's results, the guard goes into its branches.
func (c *Cycle) Guard(stop edit.Point, flow Flow, spell func(edit.Point) string) {
	scope := c.scope(stop)
	if scope == nil {
		c.InsertEarly(stop, spell(stop))
		return
	}
	if end := edit.End(scope.Body); flow.Passes(end) {
		c.InsertEarly(end, spell(end))
	}
	if flow.Decides(scope.Cond).False {
		c.Insert(scope.End(), c.Continuing(scope.Pos(), " else "+spell(c.Sight(stop))))
	}
}

// Sight returns the point from which the guard of a stop sees the variables.
func (c *Cycle) Sight(stop edit.Point) edit.Point {
	if scope := c.scope(stop); scope != nil {
		return edit.Point{Owner: scope.Body}
	}
	return stop
}

// scope returns the if statement that alone can name the attempt's results, if it has no
// else and nothing of weight lies between it and a point. Else it returns nil.
func (c *Cycle) scope(p edit.Point) *ast.IfStmt {
	for _, stmt := range slices.Backward(p.Before()) {
		if s, ok := stmt.(*ast.IfStmt); ok && s.Else == nil && s.Init != nil && edit.Contains(s.Init, c.Attempt.Pos()) && c.scopesResults(s) {
			return s
		}
		if !c.idle(stmt) {
			break
		}
	}
	return nil
}
