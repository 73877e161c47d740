package cycle

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/rewrite/edit"
)

// Guard adds an if statement at a stop of a flow, given how to spell it at a point.
// If an earlier statement alone can name the attempt's results, the guard goes into its branches.
func (c *Cycle) Guard(stop edit.Point, flow Flow, spell func(edit.Point) string) {
	for _, p := range c.posts(stop, flow) {
		if p.noElse == nil {
			c.InsertEarly(p.Point, spell(p.Point))
		} else {
			c.Insert(p.noElse.End(), c.Continuing(p.noElse.Pos(), " else "+spell(p.Point)))
		}
	}
}

// A post is where a guard stands: at a point, or as the else of an if, in which case the point sees the same names.
type post struct {
	edit.Point
	noElse *ast.IfStmt
}

func (c *Cycle) posts(stop edit.Point, flow Flow) (posts []post) {
	out, ok := c.outletsOf(c.scope(stop), flow)
	if !ok {
		return []post{{Point: stop}}
	}
	for _, p := range out.points {
		posts = append(posts, c.posts(p, flow)...)
	}
	if out.noElse != nil {
		posts = append(posts, post{edit.Point{Owner: out.noElse.Body}, out.noElse})
	}
	return posts
}

// scope returns the statement that declares one of the attempt's results, if nothing of weight lies between it and a point.
func (c *Cycle) scope(p edit.Point) ast.Stmt {
	for _, stmt := range slices.Backward(p.Before()) {
		if slices.ContainsFunc(c.Results(), func(v *types.Var) bool { return v != nil && edit.Contains(stmt, v.Pos()) }) {
			return stmt
		}
		if !c.skippable(stmt) {
			break
		}
	}
	return nil
}
