package lint

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/driver/load"
)

// A Place is a stretch of the Go file that the user edits, whatever //line comments say.
type Place struct {
	File string
	Point
	End Point // just past the stretch
	Anchor
}

// A Point is a position in a file.
type Point struct {
	Line, Column int    // from 1; the column counts bytes
	Text         string // of the line, without its end
}

// Prefix returns the text of the line that precedes the point.
func (p Point) Prefix() string { return p.Text[:min(p.Column-1, len(p.Text))] }

func (p Place) compare(q Place) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// A locator turns positions into places, while their package has its syntax. It splits each file once.
type locator struct {
	graph *load.Graph
	pkg   *load.Package
	lines map[string][]string
	words map[*ast.File]tokens
}

func newLocator(graph *load.Graph, pkg *load.Package) *locator {
	return &locator{graph, pkg, map[string][]string{}, map[*ast.File]tokens{}}
}

// place returns the place from pos to end, which may be NoPos.
func (l *locator) place(pos, end token.Pos) Place {
	var place Place
	place.File, place.Point = l.point(pos)
	if _, place.End = l.point(max(pos, end)); place.End.Line < place.Line {
		place.End = place.Point
	}
	if i := slices.IndexFunc(l.pkg.Syntax, func(f *ast.File) bool { return f.FileStart <= pos && pos <= f.FileEnd }); i >= 0 {
		file := l.pkg.Syntax[i]
		if l.words[file] == nil {
			source, _ := l.graph.ReadFile(l.pkg, l.pkg.Fset.File(pos).Name()) // it has just been parsed
			l.words[file] = scan(source)
		}
		place.Anchor = anchorAt(file, l.words[file], pos)
	}
	return place
}

func (l *locator) point(pos token.Pos) (file string, point Point) {
	at := l.pkg.Fset.PositionFor(pos, false)
	if !slices.Contains(l.pkg.GoFiles, at.Filename) {
		at = l.pkg.Fset.Position(pos) // cgo's output, which points back at the user's file
	}
	if l.lines[at.Filename] == nil {
		l.lines[at.Filename] = strings.Split(string(l.pkg.Sources[at.Filename]), "\n")
	}
	point = Point{Line: max(at.Line, 1), Column: max(at.Column, 1)}
	if lines := l.lines[at.Filename]; point.Line <= len(lines) {
		point.Text = strings.TrimSuffix(lines[point.Line-1], "\r")
	}
	return at.Filename, point
}
