// Package ruletest runs analyzers on the fixture module in testdata/rules.
package ruletest

import (
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/finding/rule"
)

// Run checks that a rule reports what the want comments in its own folder say, and nothing else.
func Run(t *testing.T, a *analysis.Analyzer) {
	t.Helper()
	run(t, a, a.Name)
}

// RunTogether checks the findings of several rules against the want comments in some folders.
func RunTogether(t *testing.T, rules []*analysis.Analyzer, folders ...string) {
	t.Helper()
	run(t, merged(rules), folders...)
}

func run(t *testing.T, a *analysis.Analyzer, folders ...string) {
	t.Helper()
	root, err := load.ModuleRoot(filepath.Dir(analysistest.TestData()))
	if err != nil {
		t.Fatal(err)
	}
	var patterns []string
	for _, folder := range folders {
		patterns = append(patterns, "./"+folder+"/...")
	}
	analysistest.Run(t, filepath.Join(root, "testdata", "rules"), a, patterns...)
}

// merged returns an analyzer that reports the findings of all the rules, since analysistest runs only one.
func merged(rules []*analysis.Analyzer) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:     "merged",
		Doc:      "report what several rules find",
		Requires: rules,
		Run: func(pass *analysis.Pass) (any, error) {
			for _, a := range rules {
				findings, _ := pass.ResultOf[a].([]rule.Finding)
				for _, f := range findings {
					pass.Reportf(f.Pos, "%s (%s)", f.Message, a.Name)
				}
			}
			return nil, nil
		},
	}
}
