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

// revisions are the further likenesses between the findings of two revisions, which
// leave nobody to write an entry anew. Each lets one thing change where the rest vouches for it.
var revisions = []func(Entry) Entry{
	func(e Entry) Entry { e.Package = ""; return e },                       // the package has moved
	func(e Entry) Entry { e.In, e.Before, e.File = "", "", ""; return e },  // the function has another name
	func(e Entry) Entry { e.Code, e.After, e.File = "", "", ""; return e }, // the line is edited, and still faulty
}

// Of returns a baseline of a run's findings. One that several packages show has an entry
// for each, as it will stand in another of them once the first is gone, or outside a run.
func Of(result *lint.Result) (b Baseline) {
	reported := map[string]bool{}
	for _, f := range result.Findings {
		b, reported[f.Identity] = append(b, entryOf(f)), true
	}
	for _, r := range result.Repeats {
		if r.Merged && reported[r.Identity] {
			b = append(b, entryOf(r.Finding))
		}
	}
	return b
}

// Compare tells which findings of a run b holds, and returns the entries that the run shows to be gone.
func (b Baseline) Compare(result *lint.Result) (held []bool, stale []Entry) {
	seen, _ := b.split(result)
	partners := seen.match(result, likenesses)
	for i, e := range seen {
		if partners[i] == nil {
			stale = append(stale, e)
		}
	}
	return accepted(result, partners), stale
}

// Had tells which findings of a run were there already, given that b is of an earlier revision.
func (b Baseline) Had(result *lint.Result) []bool {
	return accepted(result, b.match(result, slices.Concat(likenesses, revisions)))
}

// accepted tells which findings of a run are among some partners, or have the cause of one.
func accepted(result *lint.Result, partners []*lint.Finding) []bool {
	matched, causes := map[*lint.Finding]bool{}, map[string]bool{}
	for _, f := range partners {
		if matched[f] = true; f != nil && f.Identity != "" {
			causes[f.Identity] = true
		}
	}
	held := make([]bool, len(result.Findings))
	for i, f := range result.Findings {
		held[i] = matched[&result.Findings[i]] || causes[f.Identity]
	}
	return held
}

// match returns for each entry the finding or the repeat that it stands for, or nil. None is taken twice.
func (b Baseline) match(result *lint.Result, likenesses []func(Entry) Entry) []*lint.Finding {
	var left []*lint.Finding
	for i := range result.Findings {
		left = append(left, &result.Findings[i])
	}
	for i := range result.Repeats {
		left = append(left, &result.Repeats[i].Finding)
	}
	partners := make([]*lint.Finding, len(b))
	for _, likeness := range likenesses {
		unused := map[Entry][]int{}
		for i, e := range b {
			if partners[i] == nil {
				unused[likeness(e)] = append(unused[likeness(e)], i)
			}
		}
		left = slices.DeleteFunc(left, func(f *lint.Finding) bool {
			like := likeness(entryOf(*f))
			matches := unused[like]
			if len(matches) > 0 {
				partners[matches[0]], unused[like] = f, matches[1:]
			}
			return len(matches) > 0
		})
	}
	return partners
}

// Outside returns the entries that a run says too little about to drop them.
// Among those is one at a caller, if the finding that it accepts stands outside the run.
func (b Baseline) Outside(result *lint.Result) Baseline {
	seen, unseen := b.split(result)
	settled := map[string]bool{"": true}
	for _, f := range result.Findings {
		settled[f.Identity] = true
	}
	for _, r := range result.Repeats {
		settled[r.Identity] = settled[r.Identity] || r.Ignored
	}
	for i, f := range seen.match(result, likenesses) {
		if f != nil && !settled[f.Identity] {
			unseen = append(unseen, seen[i])
		}
	}
	return unseen
}

// split separates the entries that a run can judge from the others: those of
// rules that were off, and of files that still exist but were not analysed.
func (b Baseline) split(result *lint.Result) (seen, unseen Baseline) {
	type file struct{ pkg, name string }
	analysed := map[file][]*analysis.Analyzer{}
	modules := map[string]string{} // directory by path
	for _, pkg := range result.Packages {
		for _, name := range pkg.GoFiles {
			analysed[file{pkg.PkgPath, filepath.Base(name)}] = pkg.Analyzers
		}
		if pkg.Module != nil {
			modules[pkg.Module.Path] = pkg.Module.Dir
		}
	}
	for _, e := range b {
		isRule := func(a *analysis.Analyzer) bool { return a.Name == e.Rule }
		if slices.ContainsFunc(analysed[file{e.Package, e.File}], isRule) || slices.ContainsFunc(result.Analyzers, isRule) && e.deleted(modules) {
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
