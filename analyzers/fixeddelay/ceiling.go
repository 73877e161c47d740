package fixeddelay

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

var ceilingName = regexp.MustCompile(`(?i)max|ceil|longest|limit|cap(ped)?$`)

// hasCeiling reports whether the code that works out a wait states a maximum for it:
//
//	min(wait, maxWait)
//	if wait > 30*time.Second { wait = 30 * time.Second }
//
// It follows the variables in the length to their assignments, and its calls into the package's functions.
func hasCeiling(b *edit.Builder, length ast.Expr) bool {
	seen := map[types.Object]bool{}
	var states func(code ast.Node) bool
	states = func(code ast.Node) bool {
		if syntax.Has(code, func(s *ast.IfStmt) bool { return clamps(b, s) }) {
			return true
		}
		return syntax.Has(code, func(id *ast.Ident) bool {
			obj := b.Info.Uses[id]
			if obj == nil || seen[obj] {
				return false
			}
			seen[obj] = true
			named := givesDuration(obj.Type()) && ceilingName.MatchString(id.Name)
			return named || strings.EqualFold(id.Name, "min") || slices.ContainsFunc(makers(b, obj), states)
		})
	}
	return states(length)
}

// clamps reports whether an if statement compares two magnitudes, and puts one in the place of the other.
func clamps(b *edit.Builder, s *ast.IfStmt) bool {
	if len(s.Body.List) == 0 {
		return false
	}
	var value ast.Expr
	switch last := s.Body.List[len(s.Body.List)-1].(type) {
	case *ast.AssignStmt:
		value = last.Rhs[0]
	case *ast.ReturnStmt:
		if len(last.Results) > 0 {
			value = last.Results[0]
		}
	}
	return value != nil && syntax.Has(s.Cond, func(test *ast.BinaryExpr) bool {
		exceeds := test.Op == token.GTR || test.Op == token.GEQ
		return exceeds && types.ExprString(test.Y) == types.ExprString(value)
	})
}

// makers returns the code that gives a name its value: the body of a function of the package,
// or each assignment to a numeric variable, with the if statement that it is the body of.
func makers(b *edit.Builder, obj types.Object) (code []ast.Node) {
	if obj.Pkg() != b.Pass.Pkg {
		return nil
	}
	if _, isFunc := obj.(*types.Func); isFunc {
		if decl, ok := b.Files.DeclAt(obj.Pos()).(*ast.FuncDecl); ok && decl.Body != nil {
			return []ast.Node{decl.Body}
		}
		return nil
	}
	if !syntax.IsNumber(obj.Type()) {
		return nil
	}
	for _, value := range sources(b, obj) {
		code = append(code, value)
	}
	for _, use := range b.Uses(obj) {
		path := b.PathTo(use)
		assignment := edit.Innermost[*ast.AssignStmt](path)
		if assignment == nil || use.Pos() > assignment.TokPos {
			continue
		}
		code = append(code, assignment)
		if check := edit.Innermost[*ast.IfStmt](path); check != nil && clamps(b, check) {
			code = append(code, check)
		}
	}
	return code
}
