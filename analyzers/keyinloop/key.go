package keyinloop

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/edit"
)

// keyExpr returns the expression, in the function of the finding, that yields a new key or a new part of it each time.
// It returns nil if there is none that serves the key alone.
func (x fixer) keyExpr() ast.Expr {
	at, key := x.fault.At, x.fault.Request.Key
	var value ast.Expr
	if key.Set != nil && key.Set.Func == at.Func {
		value = x.behind(x.narrow(x.stored(x.PosAt(key.Set))))
	}
	if key.Drawn == nil || value != nil && edit.Contains(value, x.fault.Pos()) {
		return value
	}
	if drawn := x.drawn(); drawn != nil && (value == nil || !x.servesMore(drawn, value)) {
		return drawn
	}
	return value
}

// servesMore reports whether a part of the key is kept in a variable that has other uses, as a nonce or a time stamp has.
func (x fixer) servesMore(part, key ast.Expr) bool {
	assignment := edit.Innermost[*ast.AssignStmt](x.PathTo(part))
	if assignment == nil || len(assignment.Lhs) > 1 || x.Text(assignment.Lhs[0]) == x.Text(key) {
		return false
	}
	name, ok := assignment.Lhs[0].(*ast.Ident)
	return ok && len(x.Uses(x.info.ObjectOf(name))) > 1
}

// stored returns the value that the call, assignment or element at pos puts under a name.
func (x fixer) stored(pos token.Pos) ast.Expr {
	if call := x.Call(pos); call != nil && len(call.Args) > 0 {
		return call.Args[len(call.Args)-1]
	}
	for _, node := range x.Path(pos) {
		switch n := node.(type) {
		case *ast.KeyValueExpr:
			return n.Value
		case *ast.AssignStmt:
			if i := slices.IndexFunc(n.Lhs, func(target ast.Expr) bool { return edit.Contains(target, pos) }); i >= 0 && len(n.Lhs) == len(n.Rhs) {
				return n.Rhs[i]
			}
			return nil
		}
	}
	return nil
}

// narrow looks through what only packs a string: {key}, &key or aws.String(key).
func (x fixer) narrow(value ast.Expr) ast.Expr {
	var parts []ast.Expr
	switch v := value.(type) {
	case *ast.CompositeLit:
		parts = v.Elts
	case *ast.UnaryExpr:
		if _, ok := v.X.(*ast.Ident); !ok || x.behind(v.X) == v.X {
			return nil
		}
		return v.X
	case *ast.CallExpr:
		parts = v.Args
	}
	if len(parts) == 1 && !x.isString(value) && x.isString(parts[0]) {
		return parts[0]
	}
	return value
}

// behind returns the value of a local variable that is set only where it is declared, or else expr itself.
// Other users of the variable, such as a signature, then still agree with the key.
func (x fixer) behind(expr ast.Expr) ast.Expr {
	name, _ := expr.(*ast.Ident)
	if variable := x.info.Uses[name]; variable != nil && !x.assigned(variable, x.File) {
		if value := edit.Innermost[*ast.AssignStmt](x.Path(variable.Pos())); value != nil && x.definitionBy(value.Rhs[0]) == value && value.Lhs[0].Pos() == variable.Pos() {
			return value.Rhs[0]
		}
	}
	return expr
}

// drawn returns the call that reads the clock or a random source, with its chain of methods, if that yields a string or a number.
func (x fixer) drawn() ast.Expr {
	call := x.Call(x.fault.Pos())
	if call == nil {
		return nil
	}
	path := x.PathTo(call)
	for len(path) > 2 && isMethodCall(path[2], path[1]) {
		path = path[2:]
	}
	chain := path[0].(ast.Expr)
	if _, ok := x.info.TypeOf(chain).Underlying().(*types.Basic); !ok {
		return nil
	}
	switch path[1].(type) {
	case *ast.ExprStmt:
		return nil
	case *ast.AssignStmt, *ast.ValueSpec:
		if !x.isString(chain) {
			return nil // a number may be a time stamp or a wait as well
		}
	}
	return chain
}

func isMethodCall(node, selector ast.Node) bool {
	call, ok := node.(*ast.CallExpr)
	_, selects := selector.(*ast.SelectorExpr)
	return ok && selects && call.Fun == selector
}

// definitionBy returns the statement "name := value", or nil if value is used in another way.
func (x fixer) definitionBy(value ast.Expr) *ast.AssignStmt {
	if stmt, ok := x.PathTo(value)[1].(*ast.AssignStmt); ok && stmt.Tok == token.DEFINE && len(stmt.Lhs) == 1 {
		return stmt
	}
	return nil
}
