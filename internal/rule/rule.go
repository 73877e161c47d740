// Package rule turns a query on the model into an analyzer.
package rule

import (
	"go/token"
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/model"
)

// A Finding is one fault.
type Finding struct {
	Pos     token.Pos
	Message string                 // one line
	Cause   string                 // the same for findings with one cause: "the client made at api.go:12"
	Fix     *analysis.SuggestedFix // nil where no edit is safe
}

// A Check returns the faults of one kind in a package.
type Check func(*analysis.Pass, *model.Result) []Finding

// New returns the analyzer for a rule. Its result is the findings that it reported.
func New(name, doc string, check Check) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       name,
		Doc:        doc,
		Requires:   []*analysis.Analyzer{model.Analyzer},
		ResultType: reflect.TypeFor[[]Finding](),
		Run: func(pass *analysis.Pass) (any, error) {
			findings := check(pass, pass.ResultOf[model.Analyzer].(*model.Result))
			for _, f := range findings {
				d := analysis.Diagnostic{Pos: f.Pos, Message: f.Message}
				if f.Fix != nil {
					d.SuggestedFixes = []analysis.SuggestedFix{*f.Fix}
				}
				pass.Report(d)
			}
			return findings, nil
		},
	}
}
