// Package finding asks the rules about the sends and retries of a package, and gives each fault one place.
//
// All rules are asked in one pass, since they share its trials and its fact. Each rule's own analyzer
// then words and fixes the faults that are its own: see package rule.
package finding

import (
	"go/ast"
	"go/token"
	"iter"
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/handler"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/settings"
)

// Analyzer finds the faults of a package. It reports nothing itself.
var Analyzer = &analysis.Analyzer{
	Name:       "retrymodel",
	Doc:        "find the sends and retries of a package, and their faults",
	Run:        func(pass *analysis.Pass) (any, error) { return run(pass), nil },
	Requires:   []*analysis.Analyzer{settings.Analyzer},
	ResultType: reflect.TypeFor[*Result](),
	FactTypes:  []analysis.Fact{new(Fact)},
}

// A Result is what was found in one package.
type Result struct {
	Path    string
	Faults  []*Fault     // one for each cause
	Repeats []*Fault     // the further calls at which a cause shows, also one that another package answers for
	Uses    []*retry.Use // sound ones and those that are no retry included
	Walks   []retry.Walk
	Gates   []*handler.Gate // sound ones included
	Skipped []Skip

	Operations []*Operation // that suffer from a fault, wherever that stands

	// What the analysis started from, for checking a fix.
	record   *record
	fact     *Fact
	settings *settings.Settings
}

// A Skip is a function that was not analysed in full.
type Skip = retry.Skip

// Of yields the faults of one rule.
func (r *Result) Of(rule string) iter.Seq[*Fault] {
	return func(yield func(*Fault) bool) {
		for _, f := range r.Faults {
			if f.Rule == rule && !yield(f) {
				return
			}
		}
	}
}

// PosOf returns the position of a site in the package being analysed, and NoPos for any other.
// That of a call is its opening parenthesis; that of a loop is its for keyword or its label.
func (*Result) PosOf(s *engine.Site) token.Pos {
	if !s.Home() {
		return token.NoPos
	}
	return s.Source.Pos()
}

func run(pass *analysis.Pass) *Result {
	result := &Result{Path: pass.Pkg.Path()}
	standard := (pass.Module == nil || pass.Module.Path == "") && pass.Pkg.Path() != "command-line-arguments"
	if standard && !settings.Of(pass).Std {
		return result
	}

	imports := map[string]*Fact{}
	for _, pkg := range pass.Pkg.Imports() {
		imports[pkg.Path()] = new(Fact)
		if !pass.ImportPackageFact(pkg, imports[pkg.Path()]) {
			imports[pkg.Path()] = nil
		}
	}
	if pass.Module != nil && pass.Module.Version != "" {
		pass.ExportPackageFact(dependencyOf(pass, imports).Fact())
		return result
	}

	fact := newFact(pass.Pkg.Path(), pass.Pkg.Name(), true, imports)
	if len(pass.Files) > 0 {
		result.record, result.fact, result.settings = lower(pass, result), fact, settings.Of(pass)
		retry.Guard(&result.Skipped, wholePackage(pass), func() { examine(result) })
		if pass.Pkg.Name() != "main" {
			fact.record = newLazy(result.record.withoutTests)
		}
	}
	if !standard {
		pass.ExportPackageFact(fact)
	}
	return result
}

// dependencyOf returns a dependency that the host has already checked in full.
func dependencyOf(pass *analysis.Pass, imports map[string]*Fact) Dependency {
	originals, info := pass.Files, *pass.TypesInfo
	syntax := Syntax{Fset: pass.Fset, Pkg: pass.Pkg, Info: &info}
	return Dependency{
		Path: pass.Pkg.Path(), Name: pass.Pkg.Name(), Imports: imports, Settings: settings.Of(pass),
		Parse: func() []*ast.File { return originals },
		Check: func(copies []*ast.File) (Syntax, bool) {
			versions := map[*ast.File]string{}
			for i, file := range copies {
				versions[file] = info.FileVersions[originals[i]]
			}
			syntax.Files, info.FileVersions = copies, versions
			return syntax, true
		},
	}
}

// lower makes the record of one of the user's packages. One that go/ssa cannot build counts as skipped, and as empty.
func lower(pass *analysis.Pass, result *Result) *record {
	rec := &record{Unit: &ir.Unit{Path: pass.Pkg.Path()}}
	retry.Guard(&result.Skipped, wholePackage(pass), func() {
		rec.Unit = Syntax{pass.Fset, pass.Pkg, pass.Files, pass.TypesInfo}.lower(settings.Of(pass))
	})
	return rec
}

func wholePackage(pass *analysis.Pass) Skip {
	return Skip{Pos: pass.Files[0].Package, Func: "package " + pass.Pkg.Name()}
}

// examine finds the faults of a package. Its tests are examined apart, so that
// what they pass to the production code causes no finding there.
func examine(result *Result) {
	rec := result.record
	for _, tests := range []bool{false, true} {
		if tests && !result.settings.Tests {
			return
		}
		prog := newProgram(rec, result.fact, tests)
		study := retry.Examine(prog, result.settings, tests)
		result.Uses, result.Skipped = append(result.Uses, study.Uses...), append(result.Skipped, study.Skipped...)
		result.Walks = append(result.Walks, study.Walks...)
		answered := conclude(prog, study.Uses, result)
		served := handler.Examine(prog, result.settings, tests)
		result.Gates, result.Skipped = append(result.Gates, served.Gates...), append(result.Skipped, served.Skipped...)
		answered = append(answered, concludeGates(prog, served.Gates, result)...)
		if !tests {
			rec.Summaries, rec.Mentions, rec.Answered = study.Summaries, served.Mentions, answered
		}
	}
}
