package lint

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/settings"
)

// passes are the runs of analyzers on one package. The only fact that they carry is that of the model.
type passes struct {
	graph *load.Graph
	node  *node
	pkg   *load.Package // the node's, or a copy with its bodies checked

	results     map[*analysis.Analyzer]any
	diagnostics map[*analysis.Analyzer][]analysis.Diagnostic
	broken      map[*analysis.Analyzer]bool
	fact        *finding.Fact
	skips       []finding.Skip
}

func (r *runner) newPasses(n *node, pkg *load.Package) *passes {
	return &passes{
		graph: r.graph, node: n, pkg: pkg,
		results:     map[*analysis.Analyzer]any{settings.Analyzer: &r.Settings},
		diagnostics: map[*analysis.Analyzer][]analysis.Diagnostic{},
		broken:      map[*analysis.Analyzer]bool{},
	}
}

// model returns the model of the package, which is empty if building it has failed.
func (ps *passes) model() *finding.Result {
	if !ps.run(finding.Analyzer) {
		return new(finding.Result)
	}
	m := ps.results[finding.Analyzer].(*finding.Result)
	ps.skips = append(ps.skips, m.Skipped...)
	return m
}

// code returns what the package's fact adds to those of its imports.
func (ps *passes) code() []byte {
	code, err := ps.fact.Code()
	if err != nil {
		ps.bug(finding.Analyzer, err)
	}
	return code
}

// report runs the rules.
func (ps *passes) report(model *finding.Result, rules []*analysis.Analyzer) *report {
	rep, l := new(report), newLocator(ps.graph, ps.pkg)
	for _, a := range rules {
		ps.run(a)
		result, isRule := ps.results[a].(rule.Result)
		ps.skips = append(ps.skips, result.Skipped...)
		// A rule's result says more of its findings than their diagnostics do.
		for _, d := range ps.diagnostics[a] {
			if !isRule || d.Category == rule.UnusedIgnore {
				rep.Diagnostics = append(rep.Diagnostics, l.diagnostic(a.Name, d))
			}
		}
		for _, f := range result.Findings {
			plain := l.diagnostic(a.Name, f.Diagnostic(ps.pass(a)))
			plain.Cause, plain.Identity, plain.Send, plain.Via = f.Cause, f.Identity, f.Send, f.Via
			plain.HasUnsafeFix, plain.Withheld = f.Fix != nil && f.Unsafe, f.Withheld
			rep.Diagnostics = append(rep.Diagnostics, plain)
		}
		for _, c := range result.Calls {
			fset := ps.pkg.Fset
			rep.Operations = append(rep.Operations, call{c.Operation, a.Name, l.place(c.Pos, c.End), fset.Position(c.Pos), fset.Position(c.End)})
		}
		for _, r := range result.Repeats {
			if r.Pos.IsValid() && r.Identity != "" {
				rep.Repeats = append(rep.Repeats, repeat{a.Name, r.Identity, l.place(r.Pos, r.Pos)})
			}
		}
	}
	scope := rule.ScopeOf(ps.pass(finding.Analyzer))
	retry.Guard(&ps.skips, finding.Skip{Func: "package " + ps.pkg.Name}, func() {
		rep.Writes = ps.writes(model, scope, rules)
		rep.Declared = model.Declared(settings.Of(ps.pass(finding.Analyzer)).Idempotent)
	})
	for _, skip := range ps.skips {
		// What would get no findings anyway is not missed.
		if skip.Bug || scope.Contains(skip.Pos) {
			at := ps.pkg.Fset.Position(cmp.Or(skip.Pos, ps.pkg.Syntax[0].Package))
			rep.Skips = append(rep.Skips, Skip{at, skip.Func, skip.Reason, skip.Partial, skip.Bug})
		}
	}
	return rep
}

// failed reports whether there was an internal error, which the next run should meet again.
func (ps *passes) failed() bool {
	return slices.ContainsFunc(ps.skips, func(skip finding.Skip) bool { return skip.Bug })
}

// run runs an analyzer and those that it requires, each once, and reports whether it has a result.
// An error or a panic costs only that analyzer, and those that need it.
func (ps *passes) run(a *analysis.Analyzer) (ok bool) {
	if _, ran := ps.results[a]; ran || ps.broken[a] {
		return ran
	}
	ps.broken[a] = true
	for _, required := range a.Requires {
		if !ps.run(required) {
			return false
		}
	}
	defer func() {
		if p := recover(); p != nil {
			ps.bug(a, fmt.Errorf("%v", p))
		}
	}()
	result, err := a.Run(ps.pass(a))
	if err != nil {
		ps.bug(a, err)
		return false
	}
	ps.results[a] = result
	return true
}

func (ps *passes) bug(a *analysis.Analyzer, err error) {
	ps.skips = append(ps.skips, finding.Skip{Func: "package " + ps.pkg.Name, Reason: "internal error in " + a.Name + ": " + err.Error(), Bug: true})
}

func (ps *passes) pass(a *analysis.Analyzer) *analysis.Pass {
	p := ps.pkg
	return &analysis.Pass{
		Analyzer:     a,
		Fset:         p.Fset,
		Files:        p.Syntax,
		OtherFiles:   p.OtherFiles,
		IgnoredFiles: p.IgnoredFiles,
		Pkg:          p.Types,
		TypesInfo:    p.TypesInfo,
		TypesSizes:   p.TypesSizes,
		Module:       moduleOf(p.Module),
		ResultOf:     ps.results,
		Report:       func(d analysis.Diagnostic) { ps.diagnostics[a] = append(ps.diagnostics[a], d) },
		// While fixes are applied in rounds, what was parsed is newer than what is on disk.
		ReadFile:          func(name string) ([]byte, error) { return ps.graph.ReadFile(p, name) },
		ImportPackageFact: ps.importFact,
		ExportPackageFact: func(fact analysis.Fact) { ps.fact = fact.(*finding.Fact) },
	}
}

func (ps *passes) importFact(pkg *types.Package, fact analysis.Fact) bool {
	for _, dep := range ps.node.deps {
		if dep.PkgPath == pkg.Path() && dep.fact() != nil {
			*fact.(*finding.Fact) = *dep.fact()
			return true
		}
	}
	return false
}

func moduleOf(m *packages.Module) *analysis.Module {
	if m == nil {
		return nil
	}
	return &analysis.Module{Path: m.Path, Version: m.Version, Main: m.Main, Dir: m.Dir, GoMod: m.GoMod, GoVersion: m.GoVersion}
}
