package edit

import (
	"go/ast"
	"go/token"
	"strings"
)

// Holds reports whether the fix can edit a position: it is in the finding's file, or in one that every build has.
func (b *Builder) Holds(pos token.Pos) bool {
	f := b.Files.at(pos)
	return f != nil && (f == b.own || f.common) && b.Files.read(pos) != nil
}

// Path is [Files.Path] for a position that the fix can edit, and nil for any other.
func (b *Builder) Path(pos token.Pos) []ast.Node {
	if !b.Holds(pos) {
		return nil
	}
	return b.Files.Path(pos)
}

// PathTo is [Files.PathTo].
func (b *Builder) PathTo(node ast.Node) []ast.Node { return b.Files.PathTo(node) }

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

// Text returns the source of a node.
func (b *Builder) Text(node ast.Node) string { return b.Between(node.Pos(), node.End()) }

// Between returns the source from pos to end, with LF for each line end.
func (b *Builder) Between(pos, end token.Pos) string {
	f := b.source(pos)
	return strings.ReplaceAll(string(f.source[f.lines.Offset(pos):f.lines.Offset(end)]), "\r\n", "\n")
}

// Indent returns the white space that begins the line of a position.
func (b *Builder) Indent(pos token.Pos) string {
	line := b.Between(b.LineStart(pos), b.LineEnd(pos))
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// LineStart returns the first position on the line of pos.
func (b *Builder) LineStart(pos token.Pos) token.Pos {
	f := b.source(pos)
	return f.lines.LineStart(f.line(pos))
}

// LineEnd returns the position of the line end that follows pos.
func (b *Builder) LineEnd(pos token.Pos) token.Pos {
	f := b.source(pos)
	offset := f.lines.Offset(pos)
	for offset < len(f.source) && f.source[offset] != '\n' && f.source[offset] != '\r' {
		offset++
	}
	return f.lines.Pos(offset)
}

// source returns the file that holds a position. For one that cannot be read it
// spoils the fix and returns the finding's, to whose ends any position is clamped.
func (b *Builder) source(pos token.Pos) *file {
	if f := b.Files.read(pos); f != nil {
		return f
	}
	b.Spoil()
	return b.own
}

// NextLine returns the first position on the line after that of pos, or the end of the file.
func (b *Builder) NextLine(pos token.Pos) token.Pos {
	f := b.source(pos)
	if f.line(pos) == f.lines.LineCount() {
		return f.FileEnd
	}
	return f.lines.LineStart(f.line(pos) + 1)
}
