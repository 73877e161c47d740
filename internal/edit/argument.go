package edit

import (
	"go/ast"
	"go/format"
	"go/token"
	"strings"
)

// Tight lays out an expression as gofmt does where it is one of several arguments.
func Tight(expr string) string {
	const before, after = "f(_, ", ")"
	formatted, err := format.Source([]byte(before + expr + after))
	if err != nil {
		return expr
	}
	return strings.TrimSuffix(strings.TrimPrefix(string(formatted), before), after)
}

// Tighten drops the spaces that gofmt drops from an expression once it is one of several arguments.
// Each is an edit of its own, so that any number of fixes can make them, and wrap the expression too.
func (b *Builder) Tighten(e ast.Expr) {
	old := b.Text(e)
	if strings.Contains(old, "\n") {
		return
	}
	tight := Tight(old)
	for i := 0; i < len(old); i++ {
		if tight != "" && old[i] == tight[0] {
			tight = tight[1:]
		} else if pos := e.Pos() + token.Pos(i); old[i] == ' ' {
			b.ReplaceRange(pos, pos+1, "")
		}
	}
}
