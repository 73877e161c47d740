package rule

import (
	"fmt"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/finding/ignore"
	"github.com/retrylint/retrylint/internal/level"
)

// UnusedIgnore is the category of a diagnostic about an ignore comment that silences nothing.
const UnusedIgnore = "unused-ignore"

// ignores are the directives of one package that name the rule being run.
type ignores struct {
	pass       *analysis.Pass
	directives []ignore.Directive
	used       map[token.Pos]bool
}

func ignoresOf(pass *analysis.Pass) ignores {
	var directives []ignore.Directive
	for file := range Files(pass) {
		directives = append(directives, ignore.Directives(pass.Fset, file)...)
	}
	directives = slices.DeleteFunc(directives, func(d ignore.Directive) bool { return !d.Silences(pass.Analyzer.Name) })
	return ignores{pass, directives, map[token.Pos]bool{}}
}

// silence reports whether a finding at pos is ignored, and notes by which directives.
func (ig ignores) silence(pos token.Pos) (silenced bool) {
	for _, d := range ig.directives {
		if d.Covers(pos) {
			ig.used[d.Pos], silenced = true, true
		}
	}
	return silenced
}

func (ig ignores) reportUnused() {
	for _, d := range ig.directives {
		if !ig.used[d.Pos] {
			Report(ig.pass, analysis.Diagnostic{
				Pos:      d.Pos,
				Category: UnusedIgnore,
				URL:      IgnoreDocs,
				Message:  fmt.Sprintf("//retrylint:%s names %s, which finds nothing here; remove it", d.Verb, ig.pass.Analyzer.Name),
			}, level.Note)
		}
	}
}
