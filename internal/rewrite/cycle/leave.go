package cycle

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// ReturnsError reports whether the last result of the cycle's function is an error.
func (c *Cycle) ReturnsError() bool {
	results := c.Signature.Results()
	return results.Len() > 0 && syntax.Is(results.At(results.Len()-1).Type(), syntax.Error)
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
	if !c.ReturnsError() {
		c.Spoil()
		return ""
	}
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
