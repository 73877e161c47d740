package cli

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/settings"
)

// noteUnmatched names the entries of the run's settings that match nothing. They are mistyped, or their code is gone.
func (a *app) noteUnmatched(t target, result *lint.Result) {
	dirs := map[string]bool{a.dir: true}
	for _, pkg := range result.Packages {
		if pkg.Module != nil && pkg.Module.Main {
			dirs[pkg.Module.Dir] = true
		}
	}
	files := map[string]bool{}
	for dir := range dirs {
		files[settings.Find(dir)] = true
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		choice, _ := settings.Read(file, a.analyzers, t.switches) // the run has read it
		for _, pattern := range choice.Exclude.Unmatched() {
			notef("%s: exclude: %q matches no file", a.relative(file), pattern)
		}
		if !a.covered(t, result, filepath.Dir(file)) {
			continue
		}
		for _, entry := range choice.Idempotent {
			if !slices.Contains(result.Declared, entry) {
				notef("%s: idempotent: %q matches nothing that is retried", a.relative(file), entry)
			}
		}
	}
}

// covered reports whether a run has analysed all the code below a directory.
func (a *app) covered(t target, result *lint.Result, dir string) bool {
	names := func(pattern string) bool {
		top, wild := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
		if !filepath.IsAbs(top) {
			top = filepath.Join(a.dir, top)
		}
		_, below := report.Relative(top, dir)
		return wild && below
	}
	sameSettings := func(module string) bool { return filepath.Dir(settings.Find(module)) == dir }
	return result.Complete() && slices.ContainsFunc(t.patterns, names) && !slices.ContainsFunc(result.LeftOut, sameSettings)
}
