package fixeddelay

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

var (
	deadlineCall = regexp.MustCompile(`^\(time\.Time\)\.Add$|^context\.WithTimeout|^time\.AfterFunc$`)
	leaseWord    = regexp.MustCompile(`(?i:deadline|expir|extend|renew|visibility|timeout)|(^l|L)(ease|ock)|TTL|^ttl`)
)

// sizesLease reports whether what gives a wait its length also sizes a lease or a deadline, which a longer wait would outlast.
func sizesLease(b *edit.Builder, length ast.Expr) bool {
	seen := map[types.Object]bool{}
	var feeds func(e ast.Expr) bool
	feeds = func(e ast.Expr) bool {
		return syntax.Has(e, func(id *ast.Ident) bool {
			obj := b.Info.Uses[id]
			if obj == nil || seen[obj] || obj.Pkg() == nil || obj.Pkg().Path() == "time" || !givesDuration(obj.Type()) {
				return false
			}
			seen[obj] = true
			return slices.ContainsFunc(sources(b, obj), feeds) ||
				slices.ContainsFunc(b.Uses(obj), func(use *ast.Ident) bool { return !edit.Contains(length, use.Pos()) && setsLimit(b, use, 0) })
		})
	}
	return feeds(length)
}

// keepsTime reports whether a function adds up its waits in place of a clock, and holds the sum against a limit.
// With longer waits, that limit would come late.
func keepsTime(b *edit.Builder, length ast.Expr) bool {
	inLength := func(id *ast.Ident) bool {
		obj := b.Info.Uses[id]
		return obj != nil && obj.Pkg() == b.Pass.Pkg && syntax.IsNumber(obj.Type()) &&
			syntax.Has(length, func(term *ast.Ident) bool { return b.Info.Uses[term] == obj })
	}
	isCompared := func(use *ast.Ident) bool {
		test := edit.Innermost[*ast.BinaryExpr](b.PathTo(use))
		return test != nil && test.Op.Precedence() == token.EQL.Precedence()
	}
	return syntax.Has(b.Scope(length), func(step *ast.AssignStmt) bool {
		sum := syntax.Variable(b.Info, step.Lhs[0])
		adds := step.Tok == token.ADD_ASSIGN || step.Tok == token.SUB_ASSIGN ||
			syntax.Has(step.Rhs[0], func(e *ast.BinaryExpr) bool { return syntax.Variable(b.Info, e.X) == sum })
		return sum != nil && adds && !edit.Contains(step, length.Pos()) && !syntax.Has(step.Lhs[0], inLength) &&
			syntax.Has(step.Rhs[0], inLength) && slices.ContainsFunc(b.Uses(sum), isCompared)
	})
}

// givesDuration reports whether a type is a duration, a list of them, or a function that returns one.
func givesDuration(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case interface{ Elem() types.Type }:
		t = u.Elem()
	case *types.Signature:
		if u.Results().Len() == 1 {
			t = u.Results().At(0).Type()
		}
	}
	return syntax.Is(t, syntax.Duration)
}

// sources returns the values with which a local variable is declared.
func sources(b *edit.Builder, obj types.Object) []ast.Expr {
	if path := b.Files.Path(obj.Pos()); len(path) > 1 {
		if definition, ok := path[1].(*ast.AssignStmt); ok {
			return definition.Rhs
		}
	}
	return nil
}

// setsLimit reports whether the value of a name goes into a deadline, or to something that is named as a lease is.
// It follows the value through a local variable or two.
func setsLimit(b *edit.Builder, use *ast.Ident, steps int) bool {
	for _, node := range b.PathTo(use)[1:] {
		switch n := node.(type) {
		case *ast.CallExpr:
			name := edit.CalledName(n)
			if name != nil && use.Pos() > n.Lparen && (deadlineCall.MatchString(syntax.Callee(b.Info, n)) || leaseWord.MatchString(name.Name)) {
				return true
			}
		case *ast.KeyValueExpr:
			return use.Pos() > n.Colon && leaseWord.MatchString(types.ExprString(n.Key))
		case *ast.AssignStmt:
			v := syntax.Variable(b.Info, n.Lhs[0])
			if v == nil || use.Pos() < n.TokPos || v == b.Info.Uses[use] {
				return false
			}
			return leaseWord.MatchString(v.Name()) || steps < 2 && v.Kind() == types.LocalVar && givesDuration(v.Type()) &&
				slices.ContainsFunc(b.Uses(v), func(next *ast.Ident) bool { return setsLimit(b, next, steps+1) })
		case ast.Stmt:
			return false
		}
	}
	return false
}
