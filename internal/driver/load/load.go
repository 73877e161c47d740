// Package load loads packages for analysis, and spends as little as it can on code
// that the analysis will not read: of most dependencies it checks only the declarations.
package load

import (
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A Config says what to load.
type Config struct {
	Dir      string // the working directory
	Patterns []string
	Tags     string // build tags, separated by commas
	Tests    bool
	Overlay  map[string][]byte // contents that stand in for files on disk, by absolute name

	// Progress, if set, is called as each package is done, from any goroutine.
	Progress func(done, total int)
}

// A Program is a set of loaded packages.
type Program struct {
	Fset     *token.FileSet
	Roots    []*packages.Package // the named packages that are fit for analysis
	Problems []Problem
	NamesStd bool              // some of the named packages are standard ones
	Sources  map[string][]byte // the files of the named packages, as they were parsed
}

// A Problem is why a package, or a pattern, could not be dealt with.
type Problem struct {
	Package string
	Errors  []packages.Error
}

// Load loads the packages that the patterns name. It fails only if there is nothing to go on with.
func Load(cfg Config) (*Program, error) {
	env, err := readEnv(cfg.Dir)
	if err != nil {
		return nil, err
	}
	named, unmatched, err := list(cfg, env)
	if err != nil {
		return nil, err
	}
	named = withoutTestDoubles(named)

	c := newChecker(cfg, env, named)
	units := c.checkAll()

	prog := &Program{Fset: c.fset, Problems: unmatched, Sources: map[string][]byte{}}
	for _, u := range units {
		if errs := u.problems(); len(errs) > 0 {
			prog.Problems = append(prog.Problems, Problem{u.PkgPath, errs})
		}
		if u.named && u.read && !u.IllTyped {
			prog.Roots = append(prog.Roots, u.Package)
			prog.NamesStd = prog.NamesStd || env.isStd(u.Package)
			for _, f := range u.files {
				prog.Sources[f.name] = f.source
			}
		}
	}
	slices.SortStableFunc(prog.Problems, func(a, b Problem) int { return strings.Compare(a.Package, b.Package) })
	prog.Problems = slices.CompactFunc(prog.Problems, func(a, b Problem) bool { // a package and its variants for tests
		return a.Package == b.Package && slices.Equal(a.Errors, b.Errors)
	})
	return prog, nil
}

// withoutTestDoubles drops each test's generated main, and each package whose variant with tests is there too.
func withoutTestDoubles(pkgs []*packages.Package) []*packages.Package {
	doubles := map[string]bool{}
	for _, pkg := range pkgs {
		if pkg.ForTest != "" {
			doubles[pkg.ForTest+".test"] = true
			doubles[pkg.PkgPath] = true
		}
	}
	return slices.DeleteFunc(pkgs, func(pkg *packages.Package) bool { return doubles[pkg.ID] })
}
