// Package load lists packages and type-checks them on demand. It spends as little as it can on code
// that the analysis will not read: of a dependency it checks only the declarations, until more is asked for.
package load

import (
	"fmt"
	"go/token"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"
)

// A Config says what to load.
type Config struct {
	Dir      string // the working directory
	Patterns []string
	Tags     string // build tags, separated by commas
	Tests    bool
	Overlay  map[string][]byte // contents that stand in for files on disk, by absolute name

	// Excludes, if set, tells the files to leave out. No package that has only such files counts as named.
	Excludes func(file string) bool

	// MayBeEmpty lets the patterns name what does not exist.
	MayBeEmpty bool

	// Unvendored has the go command pay no heed to a vendor directory.
	Unvendored bool

	// What Split has found out.
	env   *env
	spans []string // further patterns, which need not match anything
	apart bool     // the module is below a workspace, but no part of it
}

func (cfg Config) readFile(name string) ([]byte, error) {
	if source, ok := cfg.Overlay[name]; ok {
		return source, nil
	}
	return os.ReadFile(name)
}

// A Graph is the packages that some patterns name, with all that they import.
type Graph struct {
	Packages []*Package // dependencies first
	Fset     *token.FileSet

	cfg       Config
	unmatched []Problem
	cpus      chan struct{}          // a semaphore, for work that waits for nothing
	compiled  func() (*Graph, error) // the same packages, with the output of cgo for their files
}

// A Package is a node of a graph. It has types, and perhaps errors, once [Graph.Check] has reached it.
type Package struct {
	*packages.Package
	Deps  []*Package // its imports, by path
	Named bool       // the user asked for it
	Std   bool

	// Sources are the files of one of the user's packages. Each is read once, so what is hashed is what is parsed.
	Sources map[string][]byte

	checked sync.Once
}

// Own reports whether a package is the user's to analyse, and no mere dependency.
func (p *Package) Own() bool {
	return p.Named || !p.Std && p.Name != "" && (p.Module == nil || p.Module.Version == "")
}

// A Problem is why a package, or a pattern, could not be dealt with.
type Problem struct {
	Package string
	Errors  []packages.Error
}

func newGraph(cfg Config, named []*packages.Package) *Graph {
	g := &Graph{Fset: token.NewFileSet(), cfg: cfg, cpus: make(chan struct{}, runtime.GOMAXPROCS(0))}
	nodes := map[*packages.Package]*Package{}
	for pkg := range packages.Postorder(named) {
		p := &Package{Package: pkg, Std: cfg.env.isStd(pkg)}
		for _, path := range slices.Sorted(maps.Keys(pkg.Imports)) {
			p.Deps = append(p.Deps, nodes[pkg.Imports[path]])
		}
		nodes[pkg], g.Packages = p, append(g.Packages, p)
	}
	for _, pkg := range named {
		nodes[pkg].Named = true
	}
	g.compiled = sync.OnceValues(func() (*Graph, error) {
		named, err := cfg.list(metadata | packages.NeedCompiledGoFiles)
		return newGraph(cfg, named), err
	})
	return g
}

// Fork returns the same packages in the same order, to be checked apart. No package of g may have been checked yet.
func (g *Graph) Fork() *Graph {
	fork, nodes := *g, map[*Package]*Package{}
	fork.Packages = nil
	for _, p := range g.Packages {
		metadata := *p.Package
		nodes[p] = &Package{Package: &metadata, Named: p.Named, Std: p.Std, Sources: p.Sources}
		for _, dep := range p.Deps {
			nodes[p].Deps = append(nodes[p].Deps, nodes[dep])
		}
		fork.Packages = append(fork.Packages, nodes[p])
	}
	return &fork
}

// Problems returns what the user must hear of the patterns, and of the packages as far as they are checked.
func (g *Graph) Problems() []Problem {
	problems := slices.Clone(g.unmatched)
	for _, p := range g.Packages {
		if len(p.Errors) > 0 {
			problems = append(problems, Problem{p.PkgPath, p.Errors})
		} else if p.Named && p.IllTyped {
			problems = append(problems, Problem{p.PkgPath, []packages.Error{{Msg: fmt.Sprintf("its import %s does not load", p.illTypedImport().PkgPath)}}})
		}
	}
	slices.SortStableFunc(problems, func(a, b Problem) int { return strings.Compare(a.Package, b.Package) })
	return slices.CompactFunc(problems, func(a, b Problem) bool { // a package and its variants for tests
		return a.Package == b.Package && slices.Equal(a.Errors, b.Errors)
	})
}
