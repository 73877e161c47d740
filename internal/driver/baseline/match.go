package baseline

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/driver/lint"
)

// likenesses reduce an entry to what must be equal for a match, strictest first. A finding
// may move to another file of its package, and its surroundings only decide between twins.
var likenesses = []func(Entry) Entry{
	func(e Entry) Entry { return e },
	func(e Entry) Entry { e.After = ""; return e },
	func(e Entry) Entry { e.Before = ""; return e },
	func(e Entry) Entry { e.Before, e.After = "", ""; return e },
	func(e Entry) Entry { e.Before, e.After, e.File = "", "", ""; return e },
}

// Compare returns the findings of a run that b does not hold, and the entries that the run shows to be gone.
func (b Baseline) Compare(result *lint.Result) (fresh []lint.Finding, stale []Entry) {
	seen, _ := b.split(result)
	entries := entriesOf(result)
	known, used := make([]bool, len(entries)), make([]bool, len(seen))
	for _, likeness := range likenesses {
		unused := map[Entry][]int{}
		for i, e := range seen {
			if !used[i] {
				unused[likeness(e)] = append(unused[likeness(e)], i)
			}
		}
		for i, e := range entries {
			if matches := unused[likeness(e)]; !known[i] && len(matches) > 0 {
				known[i], used[matches[0]], unused[likeness(e)] = true, true, matches[1:]
			}
		}
	}
	return unmarked(result.Findings, known), unmarked(seen, used)
}

// Update returns a baseline of the run's findings, with the entries of b that the run says nothing about.
func (b Baseline) Update(result *lint.Result) Baseline {
	_, unseen := b.split(result)
	return append(unseen, entriesOf(result)...)
}

// split separates the entries that a run can judge from the others: those of
// rules that were off, and of files that still exist but were not analysed.
func (b Baseline) split(result *lint.Result) (seen, unseen Baseline) {
	type file struct{ pkg, name string }
	analysed := map[file]bool{}
	modules := map[string]string{} // directory by path
	for _, pkg := range result.Packages {
		for _, name := range pkg.GoFiles {
			analysed[file{pkg.PkgPath, filepath.Base(name)}] = true
		}
		if pkg.Module != nil {
			modules[pkg.Module.Path] = pkg.Module.Dir
		}
	}
	for _, e := range b {
		ran := slices.ContainsFunc(result.Analyzers, func(a *analysis.Analyzer) bool { return a.Name == e.Rule })
		if ran && (analysed[file{e.Package, e.File}] || e.deleted(modules)) {
			seen = append(seen, e)
		} else {
			unseen = append(unseen, e)
		}
	}
	return seen, unseen
}

// deleted reports whether the entry's file belongs in one of the modules, and is in none.
func (e Entry) deleted(modules map[string]string) (deleted bool) {
	pkg := e.Package
	if strings.HasSuffix(e.File, "_test.go") {
		pkg = strings.TrimSuffix(pkg, "_test")
	}
	for path, dir := range modules {
		if below, ok := strings.CutPrefix(pkg+"/", path+"/"); ok {
			if _, err := os.Stat(filepath.Join(dir, below, e.File)); !errors.Is(err, fs.ErrNotExist) {
				return false
			}
			deleted = true
		}
	}
	return deleted
}

func unmarked[T any](items []T, marked []bool) (rest []T) {
	for i, item := range items {
		if !marked[i] {
			rest = append(rest, item)
		}
	}
	return rest
}
