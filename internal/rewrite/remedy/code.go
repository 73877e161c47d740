package remedy

import (
	"go/ast"
	"go/token"
	"regexp"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/rewrite/cycle"
)

var placeholder = regexp.MustCompile(`\$(\d|[a-z]+\.[A-Z]\w*|[a-z]+)`)

// expand fills in the placeholders in the code of a remedy. The pairs give further names and their values.
func (x *fixer) expand(code string, pairs ...string) string {
	code = strings.NewReplacer(pairs...).Replace(code)
	pos := x.node.Pos()
	return placeholder.ReplaceAllStringFunc(code, func(name string) string {
		switch pkg, member, _ := strings.Cut(name[1:], "."); pkg {
		case "lib":
			return x.libraryMember(pos, member)
		case "kit":
			return x.Kit(pos, member)
		case "time":
			return x.Std(pos, "time", member)
		case "http":
			return x.Std(pos, "net/http", member)
		case "attempts":
			return strconv.Itoa(cycle.Attempts(x.Builder, x.fault))
		}
		return x.argument(int(name[1] - '0'))
	})
}

// libraryMember spells a member of the package in use. It spoils the fix if this version has none.
func (x *fixer) libraryMember(pos token.Pos, member string) string {
	if x.types.Scope().Lookup(member) == nil {
		x.Spoil()
	}
	return x.Member(pos, x.types, member)
}

// argument returns the code of an argument, counted from 1. It spoils the fix if that cannot be repeated.
func (x *fixer) argument(n int) string {
	if x.call == nil || n < 1 || n > len(x.call.Args) || !x.repeatable(x.call.Args[n-1]) {
		x.Spoil()
		return ""
	}
	return x.Text(x.call.Args[n-1])
}

// repeatable reports whether an expression has no effects.
func (x *fixer) repeatable(e ast.Expr) bool {
	for node := range ast.Preorder(e) {
		switch n := node.(type) {
		case *ast.CallExpr:
			if !x.Info.Types[n.Fun].IsType() {
				return false
			}
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				return false
			}
		}
	}
	return true
}
