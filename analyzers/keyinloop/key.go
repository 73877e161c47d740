package keyinloop

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
)

// locate returns an expression that yields a new key, or a new part of it, for each attempt, and a site
// in the function that holds it. The expression is nil if the file has none that serves the key alone.
func (x fixer) locate() (*engine.Site, ast.Expr) {
	site, value := x.traced()
	switch drawn := x.drawn(); {
	case value != nil && edit.Contains(value, x.fault.Pos()):
	case drawn != nil && (value == nil || !x.servesMore(drawn, value)):
		return x.fault.At, drawn
	case x.fault.Request.Key.Set == nil:
		return x.fault.At, x.spelled()
	}
	return site, value
}

// traced returns the value that is set as the key. If that is a helper's parameter, it returns the attempt's argument.
func (x fixer) traced() (site *engine.Site, value ast.Expr) {
	site = x.fault.Request.Key.Set
	value = x.behind(x.narrow(x.stored(x.PosAt(site))))
	for len(site.Path()) > len(x.fault.Retry.Site.Path()) {
		arg := x.argumentFor(value, x.CallAt(site.Caller))
		if arg == nil {
			break
		}
		site, value = site.Caller, x.behind(arg)
	}
	return site, value
}

// argumentFor returns what a call passes for a parameter that its callee never sets, or nil if expr is no such thing.
func (x fixer) argumentFor(expr ast.Expr, call *ast.CallExpr) ast.Expr {
	name, ok := expr.(*ast.Ident)
	if !ok || call == nil || x.assigned(x.Info.Uses[name], nil) {
		return nil
	}
	callee := typeutil.StaticCallee(x.Info, call)
	if callee == nil || callee.Signature().Params().Len() != len(call.Args) {
		return nil
	}
	for i, arg := range call.Args {
		if x.Info.Uses[name] == callee.Signature().Params().At(i) && x.isString(arg) {
			return arg
		}
	}
	return nil
}

// spelled returns the text, a URL or a body, in which the function of the finding spells out the key after its name.
func (x fixer) spelled() ast.Expr {
	var texts []ast.Expr
	name := strings.ToLower(x.fault.Request.Key.Name)
	stmt := edit.Statement(x.Path(x.fault.Pos()))
	if stmt == nil {
		return nil
	}
	ast.Inspect(x.Scope(stmt), func(node ast.Node) bool {
		text, ok := node.(ast.Expr)
		if !ok || !x.isString(text) {
			return true
		}
		if x.Info.Types[text].Value == nil && strings.Contains(strings.ToLower(x.Text(text)), name) {
			texts = append(texts, text)
		}
		return false
	})
	if len(texts) != 1 {
		return nil
	}
	return texts[0]
}

// servesMore reports whether a part of the key is kept in a variable that has other uses, as a nonce or a time stamp has.
func (x fixer) servesMore(part, key ast.Expr) bool {
	assignment := edit.Innermost[*ast.AssignStmt](x.PathTo(part))
	if assignment == nil || len(assignment.Lhs) > 1 || x.Text(assignment.Lhs[0]) == x.Text(key) {
		return false
	}
	name, ok := assignment.Lhs[0].(*ast.Ident)
	return ok && len(x.Uses(x.Info.ObjectOf(name))) > 1
}

// stored returns the value that the call, assignment or element at pos puts under a name.
func (x fixer) stored(pos token.Pos) ast.Expr {
	if call := x.Call(pos); call != nil && len(call.Args) > 0 {
		last := call.Args[len(call.Args)-1]
		if _, several := x.Info.TypeOf(last).(*types.Tuple); several {
			return nil
		}
		return last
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
	if variable := x.Info.Uses[name]; variable != nil && !x.assigned(variable, nil) {
		if value := edit.Innermost[*ast.AssignStmt](x.Path(variable.Pos())); value != nil && x.definitionBy(value.Rhs[0]) == value && value.Lhs[0].Pos() == variable.Pos() {
			return value.Rhs[0]
		}
	}
	return expr
}

// drawn returns the call that reads the clock or a random source, with its chain of methods, if that yields a string or a number.
func (x fixer) drawn() ast.Expr {
	call := x.Call(x.fault.Pos())
	if call == nil || x.fault.Request.Key.Drawn == nil {
		return nil
	}
	path := x.PathTo(call)
	for len(path) > 2 && isMethodCall(path[2], path[1]) {
		path = path[2:]
	}
	chain := path[0].(ast.Expr)
	if _, ok := x.Info.TypeOf(chain).Underlying().(*types.Basic); !ok {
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
