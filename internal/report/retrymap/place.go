package retrymap

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/kitcopy"
	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/report/printable"
)

// A place is a line of the user's code.
type place struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Function string `json:"function"`
}

func (p place) String() string { return fmt.Sprintf("%s:%d", printable.Line(p.File), p.Line) }

func (p place) compare(q place) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line))
}

// An atlas finds the files of the user's packages. The copy of retrykit counts as a library.
type atlas struct {
	dir  string
	ours map[string]*packages.Package // by path
}

func newAtlas(pkgs []lint.Package, dir string) *atlas {
	a := &atlas{dir, map[string]*packages.Package{}}
	var roots []*packages.Package
	for _, pkg := range pkgs {
		roots = append(roots, pkg.Package)
	}
	for pkg := range packages.Postorder(roots) {
		own := pkg.Module != nil && pkg.Module.Main || slices.Contains(roots, pkg)
		if own && len(pkg.GoFiles) > 0 && !strings.HasSuffix(pkg.PkgPath, "/"+kitcopy.Dir) {
			a.ours[pkg.PkgPath] = pkg
		}
	}
	return a
}

// locate returns the last and the first of the user's lines on the way to a site, if there are any.
func (a *atlas) locate(site *engine.Site) (at, caller place) {
	for s := range site.Stack() {
		if pkg := a.ours[s.Package()]; pkg != nil && s.Source.Line > 0 {
			caller = a.placeIn(pkg, s)
			at = cmp.Or(at, caller)
		}
	}
	return at, caller
}

func (a *atlas) placeIn(pkg *packages.Package, s *engine.Site) place {
	file, _ := report.Relative(a.dir, filepath.Join(filepath.Dir(pkg.GoFiles[0]), s.Source.File))
	_, name := ir.Split(s.Func.Name)
	declared, _, _ := strings.Cut(name, "$")
	return place{filepath.ToSlash(file), int(s.Source.Line), pkg.Name + "." + declared}
}
