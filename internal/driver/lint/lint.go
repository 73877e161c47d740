// Package lint loads packages, runs analyzers on them and collects what they find.
package lint

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/settings"
)

// errNoModule is the problem of a package that the model would pass over in silence, as it does the standard library.
var errNoModule = errors.New("it is in no module; retrylint needs a go.mod, and GO111MODULE must not be off")

// A Result is the outcome of one run.
type Result struct {
	Analyzers []*analysis.Analyzer
	Packages  []Package // those that were analysed, by path
	Findings  []Finding // by position
	Problems  []load.Problem
	Sources   map[string][]byte // the analysed files, as they were read
}

// A Package is an analysed package with its model.
type Package struct {
	*packages.Package
	Model *finding.Result
}

// Run analyses the packages that cfg names. It calls progress, from any goroutine, as it goes.
func Run(cfg load.Config, set settings.Settings, analyzers []*analysis.Analyzer, progress func(stage string, done, total int)) (*Result, error) {
	cfg.Progress = func(done, total int) { progress("loading", done, total) }
	prog, err := load.Load(cfg)
	if err != nil {
		return nil, err
	}
	set.Std = prog.NamesStd

	s := newSupervisor(prog, func(done, total int) { progress("analysing", done, total) })
	for _, pkg := range prog.Roots {
		if pkg.Module == nil && !prog.NamesStd {
			s.fail(pkg.Types, errNoModule)
		}
	}
	var roots []*analysis.Analyzer
	for _, a := range set.Bind(append([]*analysis.Analyzer{finding.Analyzer}, analyzers...)) {
		roots = append(roots, s.supervise(a))
	}
	graph, err := checker.Analyze(roots, prog.Roots, nil)
	if err != nil {
		return nil, err
	}

	result := &Result{Analyzers: analyzers, Problems: prog.Problems, Sources: prog.Sources}
	lines := newLines(prog.Sources)
	for action := range graph.All() {
		switch m, isModel := action.Result.(*finding.Result); {
		case action.Err != nil:
			return nil, fmt.Errorf("%s: %w", action, action.Err) // the checker's own, since stand-ins return none
		case s.failure(action.Package.Types) != nil:
			continue
		case action.IsRoot && isModel:
			result.Packages = append(result.Packages, Package{action.Package, m})
		case action.IsRoot:
			result.Findings = append(result.Findings, findingsOf(action, lines)...)
		}
	}
	for pkg := range packages.Postorder(prog.Roots) {
		if err := s.failure(pkg.Types); err != nil {
			result.Problems = append(result.Problems, load.Problem{Package: pkg.PkgPath, Errors: []packages.Error{{Msg: err.Error()}}})
		}
	}
	slices.SortFunc(result.Packages, func(a, b Package) int { return cmp.Compare(a.ID, b.ID) })
	slices.SortFunc(result.Findings, compareFindings)
	return result, nil
}
