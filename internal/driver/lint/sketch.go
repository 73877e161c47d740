package lint

import (
	"context"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/settings"
)

// manyUses is how many uses of sends and retries make a package slow enough to be worth a sketch. Each takes some milliseconds.
const manyUses = 24

// Sketch returns a quick approximation of what [Session.Do] would, or nil if it would save little time.
// It studies only the functions that were edited since the last result. All others keep their findings, which move
// with their lines. So it misses what an edit changes in other functions. No finding has a fix.
func (s *Session) Sketch(ctx context.Context, overlay map[string][]byte) *Result {
	if s.last == nil || len(s.last.Packages) != 1 || len(s.last.Packages[0].Model.Uses) < manyUses || !s.keeps(overlay) {
		return nil
	}
	var changes changes
	s.runner.rerun(ctx, overlay, func(ps *passes) {
		changes = changesSince(s.last, ps.node)
		sketchy := s.runner.Settings
		sketchy.SkipFixChecks = true
		ps.results[settings.Analyzer] = &sketchy
		ps.results[finding.Analyzer] = s.last.Packages[0].Model.Revise(ps.pass(finding.Analyzer), func(pos token.Pos) bool {
			at := ps.pkg.Fset.PositionFor(pos, false)
			return changes[at.Filename].touches(at.Line)
		})
	})
	sketch := s.result()
	if len(sketch.Packages) == 0 {
		return sketch // it does not compile
	}

	sketch.Findings = slices.DeleteFunc(sketch.Findings, func(f Finding) bool { return !changes[f.Place.File].touches(f.Place.Line) })
	for _, f := range s.last.Findings {
		c := changes[f.Place.File]
		f.Place.Line, f.Place.End.Line = c.moved(f.Place.Line), c.moved(f.Place.End.Line)
		if f.Place.Line > 0 && f.Place.End.Line > 0 && !c.touches(f.Place.Line) {
			sketch.Findings = append(sketch.Findings, f)
		}
	}
	for i := range sketch.Findings {
		sketch.Findings[i].Fix = nil
	}
	slices.SortFunc(sketch.Findings, compareFindings)
	return sketch
}

// changes are those of each file of a package, by name.
type changes map[string]change

// A change is how a file differs from an earlier form of it.
type change struct {
	hunks   []hunk
	touched []lines // the new lines, and the declarations that hold any
}

// A hunk replaces some lines with others.
type hunk struct{ old, new lines }

// lines are those from one number up to, and without, another.
type lines struct{ from, to int }

func changesSince(last *Result, n *node) changes {
	all := changes{}
	for _, file := range n.Syntax {
		tokens := n.Fset.File(file.FileStart)
		c := change{hunks: hunks(string(last.Sources[tokens.Name()]), string(n.Sources[tokens.Name()]))}
		for _, h := range c.hunks {
			c.touched = append(c.touched, h.new)
			for _, decl := range file.Decls {
				if span := linesOf(tokens, decl); span.from < h.new.to && h.new.from < span.to {
					c.touched = append(c.touched, span)
				}
			}
		}
		all[tokens.Name()] = c
	}
	return all
}

func linesOf(file *token.File, node ast.Node) lines {
	return lines{file.PositionFor(node.Pos(), false).Line, file.PositionFor(node.End(), false).Line + 1}
}

func hunks(before, after string) (all []hunk) {
	shift := 0
	for _, edit := range udiff.Lines(before, after) {
		old := lines{1 + strings.Count(before[:edit.Start], "\n"), 1 + strings.Count(before[:edit.End], "\n")}
		h := hunk{old, lines{old.from + shift, old.from + shift + strings.Count(edit.New, "\n")}}
		all, shift = append(all, h), h.new.to-h.old.to
	}
	return all
}

func (c change) touches(line int) bool {
	return slices.ContainsFunc(c.touched, func(l lines) bool { return l.from <= line && line < l.to })
}

// moved returns the present number of an earlier line, or 0 if the line is gone.
func (c change) moved(line int) int {
	for _, h := range slices.Backward(c.hunks) {
		if line >= h.old.to {
			return line + h.new.to - h.old.to
		}
		if line >= h.old.from {
			return 0
		}
	}
	return line
}
