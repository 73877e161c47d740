// Package rule turns a query on the model into an analyzer. What all rules have in
// common happens here, inside the analyzer, so that every host behaves alike.
package rule

import (
	"cmp"
	"go/token"
	"maps"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/level"
	"github.com/retrylint/retrylint/internal/report/printable"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/settings"
)

// A Result is what a rule has found in a package.
type Result struct {
	Findings []Finding
	Repeats  []Repeat
	Skipped  []finding.Skip // for an internal error
}

// A Finding is one fault.
type Finding struct {
	Pos, End token.Pos
	Level    level.Level            // as the trial shows it; the settings may overrule that
	Message  string                 // one line
	Cause    string                 // for a reader, who sees findings that share it together: "the client made at api.go:12"
	Identity string                 // the same for findings in several packages that one edit mends
	Fix      *analysis.SuggestedFix // nil where no edit is safe
	Send     Send                   // zero unless the fault is that of a send alone

	// Unsafe says that the fix rests on something that only the user knows, which its message names.
	// Such a fix is part of the diagnostic only if the settings ask for it.
	Unsafe bool
}

// A Send names a call of a client in the user's code, in the same way in every package's analysis.
type Send struct{ Package, Line string }

// A Repeat is a call that suffers from a fault which stands elsewhere. It is not reported.
type Repeat struct {
	Pos      token.Pos
	Identity string
	Ignored  bool // a comment there accepts the fault
}

// A Check returns the faults of one kind in a package.
type Check func(*analysis.Pass, *finding.Result) Result

// New returns the analyzer for a rule, given the source of the rule's doc.go.
// Its result holds the findings that it reported.
func New(name, doc string, check Check) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       name,
		Doc:        Doc(doc),
		URL:        Docs + "rules/" + name + ".md",
		Requires:   []*analysis.Analyzer{settings.Analyzer, finding.Analyzer},
		ResultType: reflect.TypeFor[Result](),
		Run: func(pass *analysis.Pass) (any, error) {
			var result Result
			var skipped []finding.Skip
			retry.Guard(&skipped, finding.Skip{Func: "package " + pass.Pkg.Name()}, func() {
				result = report(pass, check(pass, pass.ResultOf[finding.Analyzer].(*finding.Result)))
			})
			result.Skipped = append(result.Skipped, skipped...)
			return result, nil
		},
	}
}

// report reports the findings that the user wants to see, and returns the result without the others.
func report(pass *analysis.Pass, result Result) Result {
	ignores := ignoresOf(pass)
	findings := slices.DeleteFunc(distinct(result.Findings), func(f Finding) bool { return ignores.silence(f.Pos) })
	// A comment at a caller, which has no finding of its own to be about, accepts the fault that the caller suffers from.
	accepted, spent := map[string]bool{}, maps.Clone(ignores.used)
	for i, r := range result.Repeats {
		if ignores.besides(spent).silence(r.Pos) {
			result.Repeats[i].Ignored, accepted[r.Identity] = true, true
		}
	}

	result.Findings = nil
	if len(findings) > 0 {
		scope := ScopeOf(pass)
		for _, f := range findings {
			if !scope.Contains(f.Pos) || accepted[f.Identity] {
				continue
			}
			if fromCgo(scope.fileAt(f.Pos)) {
				f.Fix = nil // its edits would be to cgo's output
			}
			f.Message = printable.Line(f.Message)
			Report(pass, f.diagnostic(settings.Of(pass).UnsafeFixes), f.Level)
			result.Findings = append(result.Findings, f)
		}
	}
	ignores.reportUnused()
	return result
}

// distinct orders findings by position, and keeps one of those that say the same in one place.
func distinct(findings []Finding) []Finding {
	compare := func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.Message, b.Message))
	}
	sorted := slices.SortedStableFunc(slices.Values(findings), compare)
	return slices.CompactFunc(sorted, func(a, b Finding) bool { return compare(a, b) == 0 })
}

func (f Finding) diagnostic(unsafeFixes bool) analysis.Diagnostic {
	d := analysis.Diagnostic{Pos: f.Pos, End: f.End, Message: f.Message}
	if f.Fix != nil && (unsafeFixes || !f.Unsafe) {
		d.SuggestedFixes = []analysis.SuggestedFix{*f.Fix}
	}
	return d
}
