package keyinloop

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"github.com/retrylint/retrylint/internal/rewrite/carry"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
)

// movable reports whether the key can be made before the retry, from the same things as within it.
func (x fixer) movable(route *carry.Route, key ast.Expr) bool {
	if x.fault.Request.Key.Drawn == nil || !edit.Contains(key, x.fault.Pos()) || !route.Direct() && !x.isString(key) {
		return false
	}
	for _, origin := range route.Origins() {
		if !x.visible(key, origin) {
			return false
		}
	}
	for name := range x.names(key) {
		if v, ok := x.Info.Uses[name].(*types.Var); ok && v.Kind() != types.PackageVar && !x.settled(route, v, key) {
			return false
		}
	}
	return true
}

// settled reports whether a variable is ready for use when the retry starts. One that may
// point to something is not if a check in the loop guards its use, or if the loop may fill it.
func (x fixer) settled(route *carry.Route, v *types.Var, key ast.Expr) bool {
	if !route.Direct() || x.assigned(v, x.Scope(route.Start)) {
		return false
	}
	switch v.Type().Underlying().(type) {
	case *types.Basic:
		return true
	case *types.Slice, *types.Array, *types.Map, *types.Chan:
		return false
	}
	return !slices.ContainsFunc(x.Uses(v), func(use *ast.Ident) bool { return route.Start.Pos() <= use.Pos() && use.Pos() < key.Pos() })
}

// names yields the identifiers of an expression that are looked up in a scope.
func (x fixer) names(expr ast.Expr) iter.Seq[*ast.Ident] {
	return func(yield func(*ast.Ident) bool) {
		selected := map[*ast.Ident]bool{}
		for node := range ast.Preorder(expr) {
			switch n := node.(type) {
			case *ast.SelectorExpr:
				selected[n.Sel] = true
			case *ast.Ident:
				if obj := x.Info.Uses[n]; obj != nil && obj.Parent() != nil && !selected[n] && !yield(n) {
					return
				}
			}
		}
	}
}

// visible reports whether each name in an expression means the same at another position.
func (x fixer) visible(expr ast.Expr, pos token.Pos) bool {
	for name := range x.names(expr) {
		if x.Lookup(pos, name.Name) != x.Info.Uses[name] {
			return false
		}
	}
	return true
}

// assigned reports whether code within a node, or anywhere for nil, sets a variable or a part of it after its declaration, or takes its address.
func (x fixer) assigned(variable types.Object, within ast.Node) bool {
	return slices.ContainsFunc(x.Uses(variable), func(use *ast.Ident) bool {
		if within != nil && !edit.Contains(within, use.Pos()) {
			return false
		}
		for _, node := range x.PathTo(use) {
			switch n := node.(type) {
			case *ast.Ident, *ast.SelectorExpr, *ast.StarExpr, *ast.ParenExpr, *ast.IndexExpr:
				continue
			case *ast.AssignStmt:
				return use.Pos() < n.TokPos
			case *ast.RangeStmt:
				return use.Pos() < n.TokPos
			case *ast.IncDecStmt:
				return true
			case *ast.UnaryExpr:
				return n.Op == token.AND && !x.isString(n.X)
			}
			break
		}
		return false
	})
}

// canMove reports whether a whole definition can go before start: it stands alone, and its name means nothing else in the function.
func (x fixer) canMove(definition *ast.AssignStmt, start ast.Stmt) bool {
	path := x.PathTo(definition)
	variable := x.Info.Defs[definition.Lhs[0].(*ast.Ident)]
	if edit.Statement(path) != ast.Stmt(definition) || variable == nil || x.assigned(variable, nil) {
		return false
	}
	for node := range ast.Preorder(path[len(path)-2]) {
		if name, ok := node.(*ast.Ident); ok && name.Name == variable.Name() && x.Info.ObjectOf(name) != variable {
			return false
		}
	}
	return definition.Pos() > start.Pos()
}

// evaluatedBy returns the statement that evaluates an expression whenever it runs, if code just before it can do the same.
func (x fixer) evaluatedBy(expr ast.Expr) ast.Stmt {
	path := x.PathTo(expr)
	stmt := edit.Statement(path)
	if _, labeled := stmt.(*ast.LabeledStmt); labeled || stmt == nil || !x.visible(expr, stmt.Pos()) {
		return nil
	}
	for i, node := range path[:slices.Index(path, ast.Node(stmt))+1] {
		switch n := node.(type) {
		case *ast.BinaryExpr:
			if n.Op == token.LAND || n.Op == token.LOR {
				return nil
			}
		case *ast.IfStmt:
			if path[i-1] != n.Init && (path[i-1] != n.Cond || n.Init != nil) {
				return nil
			}
		case *ast.ForStmt, *ast.CaseClause, *ast.CommClause:
			return nil
		}
	}
	return stmt
}
