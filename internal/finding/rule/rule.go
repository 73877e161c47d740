// Package rule turns a query on the model into an analyzer. What all rules have in
// common happens here, inside the analyzer, so that every host behaves alike.
package rule

import (
	"cmp"
	"go/token"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/model"
	"github.com/retrylint/retrylint/internal/report/printable"
	"github.com/retrylint/retrylint/internal/settings"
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

// New returns the analyzer for a rule, given the source of the rule's doc.go.
// Its result is the findings that it reported.
func New(name, doc string, check Check) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       name,
		Doc:        Doc(doc),
		URL:        Docs + "rules/" + name + ".md",
		Requires:   []*analysis.Analyzer{settings.Analyzer, model.Analyzer},
		ResultType: reflect.TypeFor[[]Finding](),
		Run: func(pass *analysis.Pass) (any, error) {
			return report(pass, check(pass, pass.ResultOf[model.Analyzer].(*model.Result))), nil
		},
	}
}

// report reports the findings that the user wants to see, and returns them.
func report(pass *analysis.Pass, findings []Finding) []Finding {
	findings = distinct(findings)
	var reported []Finding
	for file := range Files(pass) {
		ignores := ignoresOf(pass, file)
		for _, f := range findings {
			if f.Pos < file.FileStart || f.Pos > file.FileEnd || ignores.silence(f.Pos) {
				continue
			}
			if fromCgo(file) {
				f.Fix = nil // its edits would be to cgo's output
			}
			f.Message = printable.Line(f.Message)
			pass.Report(f.diagnostic())
			reported = append(reported, f)
		}
		ignores.reportUnused()
	}
	return reported
}

// distinct orders findings by position, and keeps one of those that say the same in one place.
func distinct(findings []Finding) []Finding {
	compare := func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.Message, b.Message))
	}
	sorted := slices.SortedStableFunc(slices.Values(findings), compare)
	return slices.CompactFunc(sorted, func(a, b Finding) bool { return compare(a, b) == 0 })
}

func (f Finding) diagnostic() analysis.Diagnostic {
	d := analysis.Diagnostic{Pos: f.Pos, Message: f.Message}
	if f.Fix != nil {
		d.SuggestedFixes = []analysis.SuggestedFix{*f.Fix}
	}
	return d
}
