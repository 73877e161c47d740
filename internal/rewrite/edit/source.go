package edit

import (
	"go/ast"
	"go/token"
	"strings"
)

// Holds reports whether a position is in the file.
func (b *Builder) Holds(pos token.Pos) bool { return b.File.FileStart <= pos && pos <= b.File.FileEnd }

// PathTo returns a node of the file and those that enclose it, innermost first.
func (b *Builder) PathTo(node ast.Node) []ast.Node {
	path := b.Path(node.Pos())
	for i, n := range path {
		if n == node {
			return path[i:]
		}
	}
	return nil
}

// Innermost returns the first node of type N in a path, or N's zero value.
func Innermost[N ast.Node](path []ast.Node) (found N) {
	for _, node := range path {
		if n, ok := node.(N); ok {
			return n
		}
	}
	return found
}

// Call returns the call whose opening parenthesis is at pos, or that a go or defer keyword at pos makes. Else it returns nil.
func (b *Builder) Call(pos token.Pos) *ast.CallExpr {
	for _, node := range b.Path(pos) {
		switch n := node.(type) {
		case *ast.CallExpr:
			if n.Lparen == pos {
				return n
			}
		case *ast.GoStmt:
			if n.Go == pos {
				return n.Call
			}
		case *ast.DeferStmt:
			if n.Defer == pos {
				return n.Call
			}
		}
	}
	return nil
}

// Text returns the source of a node of the file.
func (b *Builder) Text(node ast.Node) string { return b.Between(node.Pos(), node.End()) }

// Between returns the source from pos to end, with LF for each line end.
func (b *Builder) Between(pos, end token.Pos) string {
	return strings.ReplaceAll(string(b.source[b.lines.Offset(pos):b.lines.Offset(end)]), "\r\n", "\n")
}

// Indent returns the white space that begins the line of a position.
func (b *Builder) Indent(pos token.Pos) string {
	line := b.Between(b.LineStart(pos), b.LineEnd(pos))
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// LineStart returns the first position on the line of pos.
func (b *Builder) LineStart(pos token.Pos) token.Pos {
	return b.lines.LineStart(b.line(pos))
}

// LineEnd returns the position of the line end that follows pos.
func (b *Builder) LineEnd(pos token.Pos) token.Pos {
	offset := b.lines.Offset(pos)
	for offset < len(b.source) && b.source[offset] != '\n' && b.source[offset] != '\r' {
		offset++
	}
	return b.lines.Pos(offset)
}
