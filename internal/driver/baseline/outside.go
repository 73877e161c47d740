package baseline

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/retrylint/retrylint/internal/driver/lint"
)

// Outside returns the entries that a run says too little about to drop them.
// Among those is one at a caller, if the finding that it accepts stands outside the run.
func (b Baseline) Outside(result *lint.Result) Baseline {
	seen, unseen := b.split(result)
	reported := map[string]bool{"": true}
	for _, f := range result.Findings {
		reported[f.Identity] = true
	}
	for i, s := range seen.match(subjectsOf(result), likenesses) {
		if s != nil && !reported[s.identity] {
			unseen = append(unseen, seen[i])
		}
	}
	return unseen
}

// A file names one as an entry does.
type file struct{ pkg, name string }

// split separates the entries that a run can judge from the others: those of
// rules that were off, and of files that still exist but were not analysed.
func (b Baseline) split(result *lint.Result) (seen, unseen Baseline) {
	if len(b) == 0 {
		return nil, nil
	}
	type check struct {
		file
		rule string
	}
	checked, on := map[check]bool{}, map[string]bool{}
	modules := map[string]string{} // directory by path
	for _, pkg := range result.Packages {
		for _, a := range pkg.Analyzers {
			on[a.Name] = true
			for _, name := range pkg.GoFiles {
				checked[check{file{pkg.PkgPath, filepath.Base(name)}, a.Name}] = true
			}
		}
		if pkg.Module != nil {
			modules[pkg.Module.Path] = pkg.Module.Dir
		}
	}
	for _, e := range b {
		f := file{e.Package, e.File}
		if checked[check{f, e.Rule}] || on[e.Rule] && f.deleted(modules) {
			seen = append(seen, e)
		} else {
			unseen = append(unseen, e)
		}
	}
	return seen, unseen
}

// deleted reports whether a file belongs in one of the modules, and is in none.
func (f file) deleted(modules map[string]string) (deleted bool) {
	pkg := f.pkg
	if strings.HasSuffix(f.name, "_test.go") {
		pkg = strings.TrimSuffix(pkg, "_test")
	}
	for path, dir := range modules {
		if below, ok := strings.CutPrefix(pkg+"/", path+"/"); ok {
			if _, err := os.Stat(filepath.Join(dir, below, f.name)); !errors.Is(err, fs.ErrNotExist) {
				return false
			}
			deleted = true
		}
	}
	return deleted
}
