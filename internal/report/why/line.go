package why

import (
	"cmp"
	"fmt"
	"go/ast"
	"path/filepath"
	"slices"

	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
)

// A Line is the one that is asked about.
type Line struct {
	pkg    lint.Package
	file   string // as positions name it
	number int
	within []int // the first lines of the loops and functions around it, innermost first
}

// LineOf returns a line of one of a package's files.
func LineOf(pkg lint.Package, file *ast.File, number int) (Line, error) {
	at := Line{pkg: pkg, file: pkg.Fset.Position(file.Package).Filename, number: number}
	if last := pkg.Fset.File(file.Package).LineCount(); number < 1 || number > last {
		return at, fmt.Errorf("%s has lines 1 to %d", at.base(), last)
	}
	for node := range ast.Preorder(file) {
		switch node.(type) {
		case *ast.ForStmt, *ast.RangeStmt, *ast.LabeledStmt, *ast.FuncLit, *ast.FuncDecl:
			if first := pkg.Fset.Position(node.Pos()).Line; first <= number && number <= pkg.Fset.Position(node.End()).Line {
				at.within = slices.Insert(at.within, 0, first)
			}
		}
	}
	return at, nil
}

func (at Line) base() string { return filepath.Base(at.file) }

// holds reports whether a site is on the line.
func (at Line) holds(s *engine.Site) bool {
	return s.Package() == at.pkg.PkgPath && s.Source.File == at.base() && int(s.Source.Line) == at.number
}

// leadsTo reports whether a site is on the line, or is reached by a call there.
func (at Line) leadsTo(s *engine.Site) bool { return s.Innermost(at.holds) != nil }

// usesAt returns the uses that the line has a part in or, failing a cycle among those, the uses of the
// innermost cycle around it. A function's first line stands for all in it. Cycles come first, the nearest at their head.
func usesAt(result *finding.Result, at Line) []*retry.Use {
	var uses []*retry.Use
	for _, u := range result.Uses {
		declared := u.Height() == 0 && at.holds(&engine.Site{Func: u.Entry, Source: u.Entry.Source})
		operates := u.Loop != nil && slices.ContainsFunc(u.Loop.Ops, func(op known.Op) bool { return at.leadsTo(op.Site) })
		if declared || operates || at.leadsTo(u.Site) {
			uses = append(uses, u)
		}
	}
	for _, f := range result.Faults {
		if f.Use != nil && at.holds(f.At) && !slices.Contains(uses, f.Use) {
			uses = append(uses, f.Use)
		}
	}
	head := at
	for _, head.number = range at.within {
		if slices.ContainsFunc(uses, func(u *retry.Use) bool { return u.Loop != nil }) {
			break
		}
		for _, u := range result.Uses {
			if u.Loop != nil && head.holds(u.Site) {
				uses = append(uses, u)
			}
		}
	}
	sends := map[bool]int{true: 1}
	slices.SortStableFunc(uses, func(a, b *retry.Use) int {
		return cmp.Or(sends[a.Send != nil]-sends[b.Send != nil], a.Height()-b.Height())
	})
	return uses
}
