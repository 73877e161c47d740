package send

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// GiveDeadline has a call take a context with a deadline, whose name starts with a given word. Only a
// context that can never end is replaced, since one that is handed in may have a caller's later deadline.
func GiveDeadline(b *edit.Builder, call *ast.CallExpr, word string, limit Limit) {
	endless, stmt := Arg(b, call, syntax.Context), edit.Statement(b.PathTo(call))
	if endless == nil || !neverEnds(b, endless) || !StartsWith(stmt, call) {
		b.Spoil()
		return
	}
	pos := stmt.Pos()
	ctx, cancel := b.Fresh(pos, word+"Ctx"), b.Fresh(pos, "cancel"+strings.ToUpper(word[:1])+word[1:])
	code := fmt.Sprintf("%s, %s := %s(%s, %s)", ctx, cancel, b.Std(pos, "context", "WithTimeout"), b.Text(endless), edit.Tight(limit.Spell(b, pos)))
	switch stmt.(type) {
	case *ast.AssignStmt, *ast.ExprStmt:
		b.InsertAfter(stmt, cancel+"()")
	default:
		if syntax.LoopBody(b.Scope(stmt)) != nil {
			b.Spoil() // the deferred calls would pile up
		}
		code += "\ndefer " + cancel + "()"
	}
	b.Declare(stmt, code)
	b.Replace(endless, ctx)
}

// YieldsStream reports whether a function returns a response or a reader, which the end of a context would cut off.
func YieldsStream(signature *types.Signature) bool {
	for result := range signature.Results().Variables() {
		if syntax.Is(result.Type(), syntax.Response) || strings.HasPrefix(result.Type().String(), "io.") {
			return true
		}
	}
	return false
}

// neverEnds reports whether a context is the background, or a local variable that is nothing else.
func neverEnds(b *edit.Builder, ctx ast.Expr) bool {
	v := syntax.Variable(b.Info, ctx)
	if v == nil || v.Kind() != types.LocalVar {
		return syntax.IsBackground(b.Info, ctx)
	}
	definition, ok := b.Files.Path(v.Pos())[1].(*ast.AssignStmt)
	return ok && len(definition.Lhs) == 1 && syntax.IsBackground(b.Info, definition.Rhs[0]) &&
		!slices.ContainsFunc(b.Uses(v), func(use *ast.Ident) bool {
			_, passed := b.PathTo(use)[1].(*ast.CallExpr)
			return !passed
		})
}

// StartsWith reports whether a statement makes a call once, at once, and in its own goroutine.
func StartsWith(stmt ast.Stmt, call *ast.CallExpr) bool {
	if check, ok := stmt.(*ast.IfStmt); ok {
		stmt = check.Init
	}
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		return s.Rhs[0] == call
	case *ast.ExprStmt:
		return s.X == call
	case *ast.ReturnStmt:
		return len(s.Results) > 0 && s.Results[0] == call
	}
	return false
}
