package load

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// metadata leaves out the compiled files: to name them, the go command would hash every file, which triples its time.
const metadata = packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps |
	packages.NeedModule | packages.NeedForTest

// goListWrapping is what go/packages puts before the go command's own words.
var goListWrapping = regexp.MustCompile(`^err: exit status \d+: stderr: `)

// List returns the packages that the patterns name, unchecked. It fails only if there is nothing to go on with.
func List(cfg Config) (_ *Graph, err error) {
	if err := cfg.readEnv(); err != nil {
		return nil, err
	}
	if err := cfg.readOverlayFlag(); err != nil {
		return nil, err
	}
	named, err := cfg.list(metadata)
	hasFiles := func(pkg *packages.Package) bool { return len(pkg.GoFiles) > 0 }
	switch {
	case !cfg.env.inModule() && !cfg.env.inWorkspace() && !slices.ContainsFunc(named, hasFiles):
		return nil, errNoModule(cfg.Dir)
	case err != nil:
		return nil, err
	case cfg.MayBeEmpty:
		named = slices.DeleteFunc(named, func(pkg *packages.Package) bool { return !hasFiles(pkg) })
	case len(named) == 0 && len(cfg.Patterns) > 0:
		return nil, fmt.Errorf("no packages match %s", strings.Join(cfg.Patterns, " "))
	}
	g := newGraph(cfg, slices.DeleteFunc(withoutTestDoubles(named), cfg.excluded))
	g.unmatched = cfg.unmatched()
	for _, p := range g.Packages {
		if p.Own() {
			p.Sources = cfg.readAll(p.GoFiles)
		}
	}
	return g, g.checkGoLines()
}

func (cfg Config) list(mode packages.LoadMode) ([]*packages.Package, error) {
	query := packages.Config{Mode: mode, Dir: cfg.Dir, Env: cfg.environ(), Tests: cfg.Tests, Overlay: cfg.Overlay}
	if cfg.Tags != "" {
		query.BuildFlags = []string{"-tags=" + cfg.Tags}
	}
	if cfg.Unvendored {
		query.BuildFlags = append(query.BuildFlags, "-mod=readonly")
	}
	named, err := packages.Load(&query, slices.Concat(cfg.Patterns, cfg.spans)...)
	if err != nil {
		return nil, errors.New(strings.TrimSpace(goListWrapping.ReplaceAllString(err.Error(), "")))
	}
	return named, nil
}

// unmatched returns a problem for each wildcard that names no package.
// The go command only warns of those, and go/packages drops the warning.
func (cfg Config) unmatched() (problems []Problem) {
	if len(cfg.Patterns)+len(cfg.spans) == 1 || cfg.MayBeEmpty {
		return nil
	}
	for _, pattern := range cfg.Patterns {
		if !strings.Contains(pattern, "...") {
			continue
		}
		alone := cfg
		alone.Patterns, alone.spans, alone.Tests = []string{pattern}, nil, false
		if matches, err := alone.list(packages.NeedName); err == nil && len(matches) == 0 {
			problems = append(problems, Problem{pattern, []packages.Error{{Msg: "no packages match this pattern"}}})
		}
	}
	return problems
}

func (cfg Config) excluded(pkg *packages.Package) bool {
	return cfg.Excludes != nil && len(pkg.GoFiles) > 0 &&
		!slices.ContainsFunc(pkg.GoFiles, func(file string) bool { return !cfg.Excludes(file) })
}

// readAll returns those of some files that can be read. Parsing reports the others.
func (cfg Config) readAll(names []string) map[string][]byte {
	sources := map[string][]byte{}
	for _, name := range names {
		if source, err := cfg.readFile(name); err == nil {
			sources[name] = source
		}
	}
	return sources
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
