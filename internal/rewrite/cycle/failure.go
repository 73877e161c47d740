package cycle

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// Sees reports whether a variable can be named at a position.
func (c *Cycle) Sees(pos token.Pos, v *types.Var) bool {
	if v != nil && v == c.named {
		return edit.Contains(c.PathTo(c.Attempt)[2], pos)
	}
	return v != nil && c.Lookup(pos, v.Name()) == types.Object(v)
}

// Results returns the variables that take the attempt's results, with nil for a result that none does.
func (c *Cycle) Results() (results []*types.Var) {
	if c.named != nil {
		return []*types.Var{c.named}
	}
	var targets []ast.Expr
	switch parent := c.PathTo(c.Attempt)[1].(type) {
	case *ast.AssignStmt:
		if len(parent.Rhs) == 1 {
			targets = parent.Lhs
		}
	case *ast.ValueSpec:
		for _, name := range parent.Names {
			targets = append(targets, name)
		}
	}
	for _, e := range targets {
		v := syntax.Variable(c.Info, e)
		if v != nil && (v.IsField() || v.Name() == "_") {
			v = nil
		}
		results = append(results, v)
	}
	return results
}

// Result returns the variable that takes the attempt's result of a type, if it can be named at a position.
func (c *Cycle) Result(pos token.Pos, typ string) *types.Var {
	for _, v := range c.Results() {
		if c.Sees(pos, v) && syntax.Is(v.Type(), typ) {
			return v
		}
	}
	return nil
}

// LastError returns the variable that was last given an error, as a flow comes to a point from the attempt.
func (c *Cycle) LastError(p edit.Point, flow Flow) *types.Var {
	if failing := c.Failing(p); failing != nil {
		return failing
	}
	last := c.Result(p.Pos(), syntax.Error)
	for assign := range syntax.Nodes[*ast.AssignStmt](c.Turn) {
		if assign.Pos() < c.Attempt.Pos() || assign.Pos() > p.Pos() && p != c.Top() || !flow.Runs(assign) || !c.leadsTo(assign, p, flow) {
			continue
		}
		for _, e := range assign.Lhs {
			if v := syntax.Variable(c.Info, e); c.Sees(p.Pos(), v) && syntax.Is(v.Type(), syntax.Error) {
				last = v
			}
		}
	}
	return last
}

// leadsTo reports whether a flow may go on from a statement to a later point.
func (c *Cycle) leadsTo(stmt ast.Stmt, p edit.Point, flow Flow) bool {
	owner := c.PointBefore(stmt).Owner
	return p == c.Top() || edit.Contains(owner, p.Pos()) || flow.Passes(edit.End(owner))
}

// Failing returns the error variable that is known not to be nil at a point, or nil.
func (c *Cycle) Failing(p edit.Point) *types.Var {
	path := c.PathTo(p.Owner)
	for i, node := range path[:slices.Index(path, c.Turn)+1] {
		var cond ast.Expr
		switch parent := path[i+1].(type) {
		case *ast.IfStmt:
			if node == parent.Body {
				cond = parent.Cond
			}
		case *ast.ForStmt:
			cond = parent.Cond
		}
		if cond == nil {
			continue
		}
		for _, e := range syntax.Operands(cond, token.LAND) {
			test, ok := e.(*ast.BinaryExpr)
			if !ok || test.Op != token.NEQ || !c.Info.Types[test.Y].IsNil() {
				continue
			}
			v := syntax.Variable(c.Info, test.X)
			changed := func(s *ast.AssignStmt) bool { return s.Pos() < p.Pos() && c.assigns(s, v) }
			if c.Sees(p.Pos(), v) && syntax.Is(v.Type(), syntax.Error) && !syntax.Has(node, changed) {
				return v
			}
		}
	}
	return nil
}

func spell(v *types.Var) string {
	if v == nil {
		return "nil"
	}
	return v.Name()
}

// Dereferenced reports whether every path from the attempt to a position has read a field of a pointer.
func (c *Cycle) Dereferenced(pos token.Pos, pointer *types.Var) bool {
	for selector := range syntax.Nodes[*ast.SelectorExpr](c.Turn) {
		if selector.Pos() > c.Attempt.End() && selector.End() <= pos && syntax.Variable(c.Info, selector.X) == pointer && c.dominates(selector, pos) {
			return true
		}
	}
	return false
}

// dominates reports whether a node has run on every path to a later position, goto aside.
func (c *Cycle) dominates(node ast.Node, pos token.Pos) bool {
	for _, parent := range c.PathTo(node)[1:] {
		switch n := parent.(type) {
		case *ast.BinaryExpr:
			if (n.Op == token.LAND || n.Op == token.LOR) && node == n.Y {
				return false
			}
		case *ast.IfStmt:
			if node == n.Else {
				return false
			}
		case *ast.ForStmt, *ast.RangeStmt, *ast.DeferStmt:
			return false
		case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause:
			return edit.Contains(n, pos) && (edit.Statements(n) == nil || node.Pos() >= edit.Statements(n)[0].Pos())
		}
		node = parent
	}
	return false
}

// Failed returns the variable that holds the last error at a point, if that cannot be nil under a flow. Else it returns nil.
func (c *Cycle) Failed(p edit.Point, flow Flow) *types.Var {
	if failing := c.Failing(p); failing != nil {
		return failing
	}
	v := c.LastError(p, flow)
	if results := c.Results(); v != nil && len(results) == 1 && results[0] == v && !c.reassigned(v, flow) {
		return v // the attempt has no other way to tell of its failure
	}
	if v == nil || p.Pos() < c.Attempt.End() {
		return nil
	}
	known := false
	for stmt := range syntax.Nodes[ast.Stmt](c.Turn) {
		if stmt.Pos() < c.Attempt.End() || stmt.End() > p.Pos() || !flow.Runs(stmt) {
			continue
		}
		switch s := stmt.(type) {
		case *ast.IfStmt:
			known = known || c.Text(s.Cond) == v.Name()+" == nil" && syntax.Leaves(s.Body) && c.dominates(s, p.Pos())
		case *ast.AssignStmt:
			if c.assigns(s, v) {
				call, _ := s.Rhs[0].(*ast.CallExpr)
				made := call != nil && syntax.MakesError(c.Info, call) || syntax.Literal(s.Rhs[0]) != nil
				known = len(s.Lhs) == 1 && made && (known || c.dominates(s, p.Pos()))
			}
		}
	}
	// The attempt may stand in the header of the if that leaves on its success.
	if check := edit.Innermost[*ast.IfStmt](c.PathTo(c.Attempt)); check != nil && check.Init != nil && edit.Contains(check.Init, c.Attempt.Pos()) {
		later := func(s *ast.AssignStmt) bool {
			return s.Pos() > check.Cond.End() && s.Pos() < p.Pos() && c.assigns(s, v)
		}
		known = known || c.Text(check.Cond) == v.Name()+" == nil" && syntax.Leaves(check.Body) && p.Pos() > check.Body.End() && !syntax.Has(c.Turn, later)
	}
	if !known {
		return nil
	}
	return v
}

// Closed reports whether the attempt leaves no response open, as a flow comes to a point.
func (c *Cycle) Closed(p edit.Point, flow Flow) bool {
	return c.Result(p.Pos(), syntax.Response) == nil || syntax.Has(c.Turn, func(stmt ast.Stmt) bool {
		_, compound := stmt.(*ast.IfStmt)
		_, block := stmt.(*ast.BlockStmt)
		return !compound && !block && stmt.Pos() > c.Attempt.End() && stmt.End() <= p.Pos() && flow.Runs(stmt) && c.ClosesBody(stmt) && c.leadsTo(stmt, p, flow)
	})
}

// Cause spells what went wrong in the last attempt, for a return at a point: the code's own error, or one that names the status.
func (c *Cycle) Cause(p edit.Point, flow Flow) string {
	resp, last := c.Result(p.Pos(), syntax.Response), c.LastError(p, flow)
	switch failed := c.Failed(p, flow); {
	case failed != nil && (c.Closed(p, flow) || slices.Contains(c.Results(), failed) && c.Failing(p) == failed):
		return failed.Name()
	case resp != nil && c.Closed(p, flow) && c.Dereferenced(p.Pos(), resp) && (last == nil || slices.Contains(c.Results(), last) && !c.reassigned(last, flow)):
		return c.Std(p.Pos(), "fmt", "Errorf") + `("unexpected status %s", ` + resp.Name() + ".Status)"
	}
	return c.Kit(p.Pos(), "Failure") + "(" + spell(resp) + ", " + spell(last) + ")"
}

// reassigned reports whether a flow changes a variable after the attempt.
func (c *Cycle) reassigned(v *types.Var, flow Flow) bool {
	return syntax.Has(c.Turn, func(s *ast.AssignStmt) bool { return s.Pos() > c.Attempt.End() && flow.Runs(s) && c.assigns(s, v) })
}
