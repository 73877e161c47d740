package edit

import (
	"go/ast"
	"go/format"
	"go/token"
	"strings"
)

// Tight lays out an expression as gofmt does where it is one of several arguments.
func Tight(expr string) string { return layOut("f(_, ", expr, ")") }

// Loose lays out an expression or a statement as gofmt does where it stands alone.
func Loose(code string) string { return layOut("", code, "") }

func layOut(before, code, after string) string {
	formatted, err := format.Source([]byte(before + code + after))
	if err != nil {
		return code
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
