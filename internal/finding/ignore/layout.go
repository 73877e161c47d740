package ignore

import (
	"go/ast"
	"go/token"
)

// A span is a half-open range of a file.
type span struct{ start, end token.Pos }

// A layout tells which code is on which line. Lines are the file's own, whatever //line comments say.
type layout struct {
	file   *token.File
	code   map[int]span // the code that starts or ends on a line
	opens  map[int]span // the outermost statement or declaration that starts on a line
	closes map[int]span // the outermost one that ends on it
}

func layoutOf(file *token.File, syntax *ast.File) *layout {
	l := &layout{file: file, code: map[int]span{}, opens: map[int]span{}, closes: map[int]span{}}
	for node := range ast.Preorder(syntax) {
		switch node.(type) {
		case *ast.Comment, *ast.CommentGroup, *ast.File:
			continue
		case ast.Stmt, ast.Decl, ast.Spec, *ast.KeyValueExpr, *ast.FuncLit, *ast.CallExpr:
			extent := span{node.Pos(), node.End()}
			l.widen(l.opens, node.Pos(), extent)
			l.widen(l.closes, node.End()-1, extent)
		}
		l.widen(l.code, node.Pos(), span{node.Pos(), node.Pos() + 1})
		l.widen(l.code, node.End()-1, span{node.End() - 1, node.End()})
	}
	l.widen(l.code, syntax.Package, span{syntax.Package, syntax.Name.End()})
	return l
}

// widen adds s to the entry for the line of pos.
func (l *layout) widen(byLine map[int]span, pos token.Pos, s span) {
	line := l.line(pos)
	byLine[line] = s.union(byLine[line])
}

func (l *layout) line(pos token.Pos) int { return l.file.PositionFor(pos, false).Line }

// coveredBy returns what a comment applies to. After code, that is its line with the statement
// that starts there, or else ends there. Alone on a line, it is the next line of code with its statement.
func (l *layout) coveredBy(comment *ast.Comment) span {
	line := l.line(comment.Pos())
	if code, trails := l.code[line]; trails {
		if _, ok := l.opens[line]; !ok || l.opens[line].end < l.closes[line].end {
			return code.union(l.closes[line])
		}
		return code.union(l.opens[line])
	}
	for ; line <= l.file.LineCount(); line++ {
		if code, ok := l.code[line]; ok {
			return code.union(l.opens[line])
		}
	}
	return span{}
}

func (s span) union(t span) span {
	if t == (span{}) {
		return s
	}
	return span{min(s.start, t.start), max(s.end, t.end)}
}
