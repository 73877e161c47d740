package cycle

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// CanReturn reports whether the function may return an error at a point.
func (c *Cycle) CanReturn(p edit.Point) bool { return c.returnsError() && c.skipsNothing(p) }

func (c *Cycle) returnsError() bool {
	results := c.Signature.Results()
	return results.Len() > 0 && syntax.Is(results.At(results.Len()-1).Type(), syntax.Error)
}

// skipsNothing reports whether a return at a point would skip no clean-up.
func (c *Cycle) skipsNothing(p edit.Point) bool {
	if p != c.Top() && slices.ContainsFunc(p.After(), func(stmt ast.Stmt) bool {
		return syntax.Has(stmt, c.releases) && !edit.Contains(stmt, c.Attempt.Pos()) && stmt.Pos() > c.Attempt.Pos()
	}) {
		return false
	}
	owed := func(stmt ast.Stmt) bool {
		return stmt.Pos() > c.pos && c.releases(stmt) && !c.ClosesBody(stmt) && (stmt.Pos() > p.Pos() || !c.dominates(stmt, p.Pos())) && !c.perTurn(stmt)
	}
	return !syntax.Has(c.Body, owed) || syntax.Has(c.Turn, func(ret *ast.ReturnStmt) bool {
		return c.Contains(ret.Pos()) && c.Fails(ret) && !slices.ContainsFunc(c.PointBefore(ret).Before(), owed)
	})
}

// perTurn reports whether a statement is about something that one turn makes for itself.
func (c *Cycle) perTurn(stmt ast.Stmt) bool {
	return c.Loop != nil && syntax.Has(stmt, func(id *ast.Ident) bool {
		v := syntax.Variable(c.Info, id)
		return v != nil && !v.IsField() && v.Pos() >= c.pos
	})
}

var releasing = regexp.MustCompile(`^(R?Unlock|Done|[cC]lose|Release|Rollback|End|Finish|Put|Remove(All)?|[cC]lean[uU]p|[cC]ancel\w*)$`)

// releases reports whether a statement lets go of something, or tells another goroutine that the work is over.
func (c *Cycle) releases(stmt ast.Stmt) bool {
	var e ast.Expr
	switch s := stmt.(type) {
	case *ast.SendStmt:
		return true
	case *ast.ExprStmt:
		e = s.X
	case *ast.AssignStmt:
		e = s.Rhs[0]
	}
	switch e := e.(type) {
	case *ast.UnaryExpr:
		ch, ok := c.Info.TypeOf(e.X).Underlying().(*types.Chan)
		return ok && ch.Dir() == types.SendRecv
	case *ast.CallExpr:
		callee := typeutil.Callee(c.Info, e)
		return callee != nil && releasing.MatchString(callee.Name()) && !edit.Contains(e, c.Attempt.Lparen)
	}
	return false
}

// ClosesBody reports whether a node closes the body of a response.
func (c *Cycle) ClosesBody(node ast.Node) bool {
	return syntax.Has(node, func(e *ast.SelectorExpr) bool {
		body, ok := e.X.(*ast.SelectorExpr)
		return ok && e.Sel.Name == "Close" && syntax.Is(c.Info.TypeOf(body.X), syntax.Response)
	})
}

// Fails reports whether a statement returns an error that it names or makes on the spot.
func (c *Cycle) Fails(stmt ast.Stmt) bool {
	ret, ok := stmt.(*ast.ReturnStmt)
	if !ok || len(ret.Results) == 0 {
		return false
	}
	err := ret.Results[len(ret.Results)-1]
	if call, ok := err.(*ast.CallExpr); ok {
		return syntax.MakesError(c.Info, call) || syntax.Callee(c.Info, call) == "(context.Context).Err"
	}
	return !c.Info.Types[err].IsNil()
}

// Return spells a statement that returns an error, for use at a position.
func (c *Cycle) Return(pos token.Pos, err string) string {
	var values []string
	for _, field := range c.Func.Results.List {
		for i := range max(1, len(field.Names)) {
			value := c.zero(field.Type)
			// A count of what was done so far is still true.
			if value == "0" && field.Names != nil && c.Sees(pos, syntax.Variable(c.Info, field.Names[i])) {
				value = field.Names[i].Name
			}
			values = append(values, value)
		}
	}
	for id := range syntax.Nodes[*ast.Ident](c.Func.Results) {
		if obj := c.Info.Uses[id]; obj != nil && syntax.Variable(c.Info, id) == nil && strings.Contains(strings.Join(values, " "), id.Name) {
			if here := c.Lookup(pos, id.Name); here != obj && c.Lookup(id.Pos(), id.Name) == obj {
				c.Spoil()
			}
		}
	}
	values[len(values)-1] = err
	return "return " + strings.Join(values, ", ")
}

func (c *Cycle) zero(typ ast.Expr) string {
	t := c.Info.TypeOf(typ)
	if _, ok := types.Unalias(t).(*types.TypeParam); ok {
		return "*new(" + c.Text(typ) + ")"
	}
	switch u := t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return c.Text(typ) + "{}"
	case *types.Basic:
		switch {
		case u.Info()&types.IsBoolean != 0:
			return "false"
		case u.Info()&types.IsString != 0:
			return `""`
		case u.Info()&types.IsNumeric != 0:
			return "0"
		}
	}
	return "nil"
}

// Break spells a statement that leaves the loop at a point. It gives the loop a label if one is needed.
func (c *Cycle) Break(p edit.Point) string {
	if syntax.Target(token.BREAK, c.PathTo(p.Owner)) == c.Loop {
		return "break"
	}
	return "break " + c.label()
}

func (c *Cycle) label() string {
	if labelled, ok := c.Start.(*ast.LabeledStmt); ok {
		return labelled.Label.Name
	}
	// The label depends on the loop alone, so that all fixes add it by the same edit.
	label, n := "retry", 0
	for stmt := range syntax.Nodes[ast.Stmt](c.Body) {
		if syntax.LoopBody(stmt) != nil && stmt.Pos() < c.Loop.Pos() {
			n++
			label = "retry" + strconv.Itoa(n+1) + "Loop"
		}
	}
	label = c.Unused(c.Body, label)
	indent := c.Indent(c.Loop.Pos())
	if indent == "" || c.Between(c.LineStart(c.Loop.Pos()), c.Loop.Pos()) != indent {
		c.Spoil()
		return ""
	}
	c.ReplaceRange(c.Loop.Pos()-1, c.Loop.Pos(), label+":\n"+indent)
	return label
}

// If spells an if statement around some lines of code.
func If(head, body string) string {
	return "if " + head + " {\n\t" + strings.ReplaceAll(body, "\n", "\n\t") + "\n}"
}
