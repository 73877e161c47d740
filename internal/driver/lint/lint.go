// Package lint runs analyzers on packages, and collects what they find.
//
// It takes the place of go/analysis/checker, which needs the syntax of every package at once and keeps nothing.
// Here a package is looked up in the cache before it is parsed, and its syntax is freed once it is analysed.
package lint

import (
	"cmp"
	"maps"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/cache"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/level"
	"github.com/retrylint/retrylint/internal/settings"
)

// A Job is what to analyse, and how.
type Job struct {
	load.Config
	Settings  settings.Settings
	Analyzers []*analysis.Analyzer
	Fail      level.Level  // the least level that fails the run
	Cache     *cache.Cache // nil for none

	// Live has the named packages analysed afresh, and keeps their syntax and models for the caller.
	Live bool
	// Progress, if set, is called as each package is done, from any goroutine.
	Progress func(done, total int)
}

// A Result is the outcome of one run.
type Result struct {
	Analyzers []*analysis.Analyzer
	Packages  []Package // the named ones that were fit for analysis, by path
	Findings  []Finding // by position
	Repeats   []Repeat
	Strays    []*Operation // those whose finding stands outside the run, or is ignored
	Skips     []Skip       // by position; the gravest for each function
	Problems  []load.Problem
	LeftOut   []string          // the directories of nested modules that were not covered
	Sources   map[string][]byte // the files of Packages, as they were read

	Unjudged    []Write  // retried writes whose key or bound is unknown, by position
	Declared    []string // the entries of the idempotent setting that match something
	TestHelpers []string // the packages whose findings are left out, since only tests import them

	operations []*Operation
	writes     []Write
}

// A Package is an analysed package.
type Package struct {
	*packages.Package
	Analyzers []*analysis.Analyzer
	Cached    bool            // its findings are those of an earlier run
	Model     *finding.Result // if the job is live
}

// Complete reports whether all was analysed, but for what a limit of work or the user has ruled out.
func (result *Result) Complete() bool {
	return len(result.Problems) == 0 && !slices.ContainsFunc(result.Skips, func(s Skip) bool { return s.Bug })
}

// Do does some jobs, one after the other, and gives one result for them all. A module that fails is then only a problem.
func Do(jobs ...Job) (*Result, error) {
	result, homes := &Result{Sources: map[string][]byte{}}, map[string]string{}
	for _, job := range jobs {
		r, err := newRunner(job)
		if err != nil && len(jobs) > 1 {
			result.Problems = append(result.Problems, load.Problem{Package: job.Dir, Errors: []packages.Error{{Msg: err.Error()}}})
			continue
		} else if err != nil {
			return nil, err
		}
		r.run()
		if err := r.graph.CheckStd(); err != nil {
			return nil, err
		}
		result.add(r, homes)
	}
	result.settle()
	return result, nil
}

// settle puts what was added in order, and relates what the packages say of one cause.
func (result *Result) settle() {
	slices.SortFunc(result.Packages, func(a, b Package) int { return cmp.Compare(a.ID, b.ID) })
	slices.SortFunc(result.Findings, compareFindings)
	slices.SortFunc(result.Skips, compareSkips)
	result.Skips = slices.CompactFunc(result.Skips, func(a, b Skip) bool { return a.Position == b.Position && a.Func == b.Func })
	result.merge()
	result.attach()
	result.Unjudged = unjudged(result.writes)
}

// add takes in what a runner has found. homes has the directory of the first module with each path.
func (result *Result) add(r *runner, homes map[string]string) {
	for _, a := range r.Analyzers {
		if !slices.Contains(result.Analyzers, a) {
			result.Analyzers = append(result.Analyzers, a)
		}
	}
	result.Problems = append(result.Problems, r.graph.Problems()...)
	helpers := r.testHelpers()
	for _, n := range r.nodes {
		if !n.Named || n.report == nil {
			continue
		}
		result.Packages = append(result.Packages, Package{n.Package.Package, r.Analyzers, !n.stale, n.model})
		if helpers[n] {
			result.TestHelpers = append(result.TestHelpers, n.PkgPath)
			continue
		}
		if n.Module != nil && homes[n.Module.Path] == "" {
			homes[n.Module.Path] = n.Module.Dir
		}
		if n.Module != nil && homes[n.Module.Path] != n.Module.Dir {
			n.report.setApart(n.Module.Dir)
		}
		for _, d := range n.report.Diagnostics {
			result.Findings = append(result.Findings, Finding{Package: n.Package.Package, Diagnostic: d, Fail: r.Fail})
		}
		for _, rep := range n.report.Repeats {
			f := Finding{Package: n.Package.Package, Diagnostic: Diagnostic{Rule: rep.Rule, Identity: rep.Identity, Place: rep.Place}}
			result.Repeats = append(result.Repeats, Repeat{Finding: f})
		}
		for _, c := range n.report.Operations {
			result.operations = append(result.operations, &Operation{n.Package.Package, c})
		}
		result.writes = append(result.writes, n.report.Writes...)
		result.Declared = append(result.Declared, n.report.Declared...)
		result.Skips = append(result.Skips, n.report.Skips...)
		maps.Copy(result.Sources, n.Sources)
	}
}
