package keyinloop

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/rewrite/carry"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
)

// renews reports whether the first attempt's key is made in one place, and those of the others in another.
func (x fixer) renews() bool {
	first, later := x.fault.Retry.Request.Key, x.fault.Request.Key
	return first == nil || !first.Drawn.Same(later.Drawn) || !first.Set.Same(later.Set)
}

// dropRenewal deletes the assignment that replaces the key between attempts. The key must be
// set just before the retry and be of no use after it, or the next operation could inherit it.
func (x fixer) dropRenewal(route *carry.Route, key ast.Expr) {
	path := x.PathTo(key)
	renewal, ok := edit.Statement(path).(*ast.AssignStmt)
	if !ok || !route.Direct() || len(renewal.Lhs) != 1 || !x.firstKeyIsLocal(route.Start) || !x.leavesAllUsed(renewal) {
		return
	}
	holder := slices.Collect(x.names(renewal.Lhs[0]))
	if len(holder) == 0 || !edit.Contains(x.Scope(route.Start), x.Info.Uses[holder[0]].Pos()) {
		return
	}
	variable, ok := x.Info.Uses[holder[0]].(*types.Var)
	if ok && variable.Kind() == types.LocalVar && !slices.ContainsFunc(x.Uses(variable), func(use *ast.Ident) bool { return use.Pos() > route.Start.End() }) {
		x.Delete(renewal)
	}
}

// firstKeyIsLocal reports whether the first attempt's key is drawn anew for each run of the retry.
func (x fixer) firstKeyIsLocal(start ast.Stmt) bool {
	first := x.fault.Retry.Request.Key
	if first == nil {
		return false
	}
	for site := range first.Drawn.Stack() {
		if pos := x.PosAt(site); edit.Contains(x.Scope(start), pos) && pos < start.Pos() {
			return true
		}
	}
	return false
}

// leavesAllUsed reports whether the imports and variables that an assignment reads are used elsewhere too.
func (x fixer) leavesAllUsed(stmt *ast.AssignStmt) bool {
	for name := range x.names(stmt.Rhs[0]) {
		if !slices.ContainsFunc(x.Uses(x.Info.Uses[name]), func(use *ast.Ident) bool { return !edit.Contains(stmt, use.Pos()) }) {
			return false
		}
	}
	return true
}
