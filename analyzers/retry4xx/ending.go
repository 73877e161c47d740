package retry4xx

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// saysLittle reports whether some statements do nothing but return an error that tells nothing of the last failure.
func (s stopper) saysLittle(list []ast.Stmt) bool {
	if len(list) == 0 {
		return false
	}
	ret, ok := list[0].(*ast.ReturnStmt)
	if !ok || len(ret.Results) == 0 {
		return false
	}
	err := ret.Results[len(ret.Results)-1]
	call, ok := err.(*ast.CallExpr)
	if !ok {
		sentinel := syntax.Variable(s.Info, err)
		return sentinel != nil && s.isPrivate(sentinel, isKept)
	}
	return syntax.MakesError(s.Info, call) && !syntax.Has(call, func(id *ast.Ident) bool {
		v := syntax.Variable(s.Info, id)
		return v != nil && (v == s.status.from || syntax.Is(v.Type(), syntax.Error) || s.holdsStatus(v))
	})
}

// hasNoFallback reports whether the retry can end in nothing better than an error, once a permanent status has come.
func (s stopper) hasNoFallback() bool {
	fails := func(stmt ast.Stmt) bool { return s.Fails(stmt) && !syntax.Has(stmt, s.handsOver) }
	goesPast := s.HasEnd()
	for stmt := range syntax.Nodes[ast.Stmt](s.Body) {
		if !s.Contains(stmt.Pos()) || stmt.Pos() < s.Attempt.Pos() || !s.flow.Runs(stmt) {
			continue
		}
		switch exit := stmt.(type) {
		case *ast.ReturnStmt:
			if !fails(exit) && !slices.ContainsFunc(s.Recursions(), func(call *ast.CallExpr) bool { return edit.Contains(exit, call.Pos()) }) {
				return false
			}
		case *ast.BranchStmt:
			if s.Leaves(exit) && (exit.Tok != token.BREAK || exit.Label != nil || s.Loop == nil) {
				return false
			}
			goesPast = goesPast || s.Leaves(exit)
		}
	}
	if !goesPast {
		return true
	}
	after := s.Sequel()
	if len(after) == 0 {
		return false
	}
	if test, ok := after[0].(*ast.IfStmt); ok && len(test.Body.List) == 1 && s.IsLimit(test.Cond) {
		return fails(test.Body.List[0])
	}
	return fails(after[0])
}

// handsOver reports whether a statement returns a response.
func (s stopper) handsOver(ret *ast.ReturnStmt) bool {
	return slices.ContainsFunc(ret.Results, func(e ast.Expr) bool {
		v := syntax.Variable(s.Info, e)
		return v != nil && syntax.Is(v.Type(), syntax.Response)
	})
}

// holdsStatus reports whether the cycle stores the status in a variable.
func (s stopper) holdsStatus(v *types.Var) bool {
	return syntax.Has(s.Body, func(assign *ast.AssignStmt) bool {
		return syntax.Variable(s.Info, assign.Lhs[0]) == v && s.isStatusCode(assign.Rhs[0])
	})
}

var exhaustion = regexp.MustCompile(`(?i)(%[dv]|\d+|all) (attempts|tries|retries|times)|max\w*\.? ?(number of )?(retr|attempt|tries)|exhaust|too many|out of (retr|attempt|tries)|retry limit`)

// overstates reports whether a node says that all attempts were made, and not how many really were.
func (s stopper) overstates(node ast.Node) bool {
	return syntax.Has(node, func(text *ast.BasicLit) bool { return exhaustion.MatchString(text.Value) }) && !s.TellsCount(node)
}

// logsExhaustion reports whether a statement logs that, which would be untrue of an early stop.
func (s stopper) logsExhaustion(stmt ast.Stmt) bool {
	return syntax.Has(stmt, func(log *ast.ExprStmt) bool { return s.Logs(log) && s.overstates(log) })
}

// onlyOverstates reports whether some statements say that, and otherwise only log and return the last failure.
func (s stopper) onlyOverstates(list []ast.Stmt) bool {
	end := slices.IndexFunc(list, func(stmt ast.Stmt) bool { return !s.Logs(stmt) })
	if end < 0 || !s.Fails(list[end]) || !slices.ContainsFunc(list[:end+1], func(stmt ast.Stmt) bool { return s.overstates(stmt) }) {
		return false
	}
	ret := list[end].(*ast.ReturnStmt)
	last := len(ret.Results) - 1
	return !s.HasIdentity(ret.Results[last]) && !slices.ContainsFunc(ret.Results[:last], func(e ast.Expr) bool { return syntax.Variable(s.Info, e) != nil })
}
