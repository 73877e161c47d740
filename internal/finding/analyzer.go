// Package finding asks the rules about the sends and retries of a package, and gives each fault one place.
//
// All rules are asked in one pass, since they share its trials and its fact. Each rule's own analyzer
// then words and fixes the faults that are its own: see package rule.
package finding

import (
	"go/token"
	"iter"
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/handler"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"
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
	record  *record
	imports *imports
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

	imports := readImports(pass)
	own := &Fact{Networked: imports.networked}
	switch {
	case pass.Module != nil && pass.Module.Version != "":
		if readsDependency(pass, imports) {
			own.records = imports.with(newLazy(pass.Pkg.Path(), func() *record { return lower(pass, imports, new(Result)) }))
		}
	case readsOwn(pass, imports):
		rec := lower(pass, imports, result)
		retry.Guard(&result.Skipped, wholePackage(pass), func() { examine(rec, imports, result) })
		if pass.Pkg.Name() != "main" {
			own.records = imports.with(newLazy(pass.Pkg.Path(), rec.withoutTests))
		}
	}
	if !standard {
		pass.ExportPackageFact(own)
	}
	return result
}

// lower makes the record of a package. One that go/ssa cannot build counts as skipped, and as empty.
func lower(pass *analysis.Pass, imports *imports, result *Result) *record {
	rec := &record{Unit: &ir.Unit{Path: pass.Pkg.Path()}, Offline: imports.offline}
	if pass.Module != nil {
		rec.Module, rec.Dependency = pass.Module.Path, pass.Module.Version != ""
	}
	isKey := func(name string) bool { return words.Keys(imports.settings.Keys).Field(name) != words.NoKey }
	retry.Guard(&result.Skipped, wholePackage(pass), func() {
		rec.Unit = ir.Lower(pass.Fset, pass.Pkg, pass.Files, pass.TypesInfo, isKey)
	})
	return rec
}

func wholePackage(pass *analysis.Pass) Skip {
	return Skip{Pos: pass.Files[0].Package, Func: "package " + pass.Pkg.Name()}
}

// examine finds the faults of a package. Its tests are examined apart, so that
// what they pass to the production code causes no finding there.
func examine(rec *record, imports *imports, result *Result) {
	result.record, result.imports = rec, imports
	for _, tests := range []bool{false, true} {
		if tests && !imports.settings.Tests {
			return
		}
		prog := newProgram(rec, imports, tests)
		study := retry.Examine(prog, imports.settings, tests)
		result.Uses, result.Skipped = append(result.Uses, study.Uses...), append(result.Skipped, study.Skipped...)
		result.Walks = append(result.Walks, study.Walks...)
		answered := conclude(prog, study.Uses, result)
		served := handler.Examine(prog, imports.settings, tests)
		result.Gates, result.Skipped = append(result.Gates, served.Gates...), append(result.Skipped, served.Skipped...)
		answered = append(answered, concludeGates(prog, served.Gates, result)...)
		if !tests {
			rec.Summaries, rec.Mentions, rec.Answered = study.Summaries, served.Mentions, answered
		}
	}
}
