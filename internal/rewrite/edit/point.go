package edit

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// A Point is a place among the statements of a block or a case: before one of them, or after the last.
type Point struct {
	Owner ast.Node
	Index int
}

// PointBefore returns the point before the innermost statement that holds a node.
func (b *Builder) PointBefore(node ast.Node) Point {
	path := b.PathTo(node)
	stmt := Statement(path)
	if stmt == nil {
		return Point{}
	}
	owner := path[slices.Index(path, ast.Node(stmt))+1]
	return Point{owner, slices.Index(Statements(owner), stmt)}
}

// End returns the point after the last statement of a block or a case.
func End(owner ast.Node) Point { return Point{owner, len(Statements(owner))} }

// Before returns the statements that precede the point in its block.
func (p Point) Before() []ast.Stmt { return Statements(p.Owner)[:p.Index] }

// After returns the statements that follow the point in its block.
func (p Point) After() []ast.Stmt { return Statements(p.Owner)[p.Index:] }

// Pos returns a position at which the same names are in scope as at the point.
func (p Point) Pos() token.Pos {
	if after := p.After(); len(after) > 0 {
		return after[0].Pos()
	}
	if block, ok := p.Owner.(*ast.BlockStmt); ok {
		return block.Rbrace
	}
	return p.Owner.End() - 1
}

// InsertEarly adds lines of code at a point, ahead of any that InsertLate adds there.
func (b *Builder) InsertEarly(p Point, code string) {
	var after token.Pos
	switch owner := p.Owner.(type) {
	case *ast.BlockStmt:
		after = owner.Lbrace + 1
	case *ast.CaseClause:
		after = owner.Colon + 1
	case *ast.CommClause:
		after = owner.Colon + 1
	}
	if p.Index > 0 {
		after = p.Before()[p.Index-1].End()
	}
	if !b.endsLine(after) {
		b.Spoil()
	}
	b.Insert(b.LineEnd(after), "\n"+indented(code, b.indentAt(p)))
}

// InsertLate adds lines of code at a point.
func (b *Builder) InsertLate(p Point, code string) {
	block, isBlock := p.Owner.(*ast.BlockStmt)
	switch {
	case len(p.After()) > 0:
		b.InsertBefore(p.After()[0], code)
	case isBlock && b.beginsLine(block.Rbrace):
		b.Insert(b.LineStart(block.Rbrace), indented(code, b.indentAt(p))+"\n")
	default:
		b.InsertEarly(p, code)
	}
}

// Continuing indents all lines of some code but the first, which is to go on the line of pos.
func (b *Builder) Continuing(pos token.Pos, code string) string {
	return strings.ReplaceAll(code, "\n", "\n"+b.Indent(pos))
}

func (b *Builder) indentAt(p Point) string {
	if list := Statements(p.Owner); len(list) > 0 {
		return b.indentOf(list[0])
	}
	return b.Indent(p.Owner.Pos()) + "\t"
}
