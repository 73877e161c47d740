// Package model finds the sends and retries of a package and the faults that
// they show, for the rules to word and to fix.
//
// It surveys each function that sends or loops, and then that function's
// callers for as long as the answer depends on them. A cycle is a retry if, in
// trials, it repeats the same operation after a failure and not after success.
package model

import (
	"fmt"
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/settings"
)

// Analyzer builds the model of a package. It reports nothing itself.
var Analyzer = &analysis.Analyzer{
	Name:       "retrymodel",
	Doc:        "find the sends and retries of a package",
	Run:        func(pass *analysis.Pass) (any, error) { return run(pass), nil },
	ResultType: reflect.TypeFor[*Result](),
	Requires:   []*analysis.Analyzer{settings.Analyzer},
	FactTypes:  []analysis.Fact{new(fact)},
}

func run(pass *analysis.Pass) *Result {
	result := new(Result)
	standard := (pass.Module == nil || pass.Module.Path == "") && pass.Pkg.Path() != "command-line-arguments"
	if standard && !settings.Of(pass).Std {
		return result
	}

	imports := readImports(pass)
	own := &fact{Networked: imports.networked}
	switch {
	case pass.Module != nil && pass.Module.Version != "":
		if readsDependency(pass, imports) {
			lower := func() *summary { return summarize(pass, imports, new(Result)) }
			own.parcels = imports.with(newParcel(pass.Pkg.Path(), lower))
		}
	case readsOwn(pass, imports):
		s := summarize(pass, imports, result)
		result.guard(wholePackage(pass), func() { examine(s, imports, result) })
		if pass.Pkg.Name() != "main" {
			own.parcels = imports.with(newParcel(pass.Pkg.Path(), s.withoutTests))
		}
	}
	if !standard {
		pass.ExportPackageFact(own)
	}
	return result
}

// summarize lowers a package. One that go/ssa cannot build counts as skipped, and as empty.
func summarize(pass *analysis.Pass, imports *imports, result *Result) *summary {
	s := &summary{Unit: &ir.Unit{Path: pass.Pkg.Path()}, Offline: imports.offline}
	if pass.Module != nil {
		s.Module, s.Dependency = pass.Module.Path, pass.Module.Version != ""
	}
	result.guard(wholePackage(pass), func() {
		s.Unit = ir.Lower(pass.Fset, pass.Pkg, pass.Files, pass.TypesInfo)
	})
	return s
}

func wholePackage(pass *analysis.Pass) Skip {
	return Skip{Pos: pass.Files[0].Package, Func: "package " + pass.Pkg.Name()}
}

// guard runs f, and records a panic in it as a skip: a linter must not take its host down.
func (r *Result) guard(skip Skip, f func()) {
	defer func() {
		if p := recover(); p != nil {
			skip.Reason, skip.Bug = fmt.Sprintf("internal error: %v", p), true
			r.Skipped = append(r.Skipped, skip)
		}
	}()
	f()
}

// examine finds the faults of a package. Its tests are examined apart, so that
// what they pass to the production code causes no finding there.
func examine(s *summary, imports *imports, result *Result) {
	newInquiry(newProgram(s, imports, false), result).run()
	if imports.settings.Tests {
		newInquiry(newProgram(s, imports, true), result).run()
	}
}
