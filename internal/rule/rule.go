// Package rule turns a query on the model into an analyzer. What all rules have in
// common happens here, inside the analyzer, so that every host behaves alike.
package rule

import (
	"cmp"
	"go/token"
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
	Calls    []*Call // also those whose finding stands in another package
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

	// Via is set if the cause is in another package. It is the line of the call that leads there, as a route names it.
	Via string
	// Excused says that comments accept all the operations in this package that suffer from it. It is then
	// not reported, but the command brings it back for an operation in another package.
	Excused bool

	// Unsafe says that the fix rests on something that only the user knows, which its message names.
	// Such a fix is part of the diagnostic only if the settings ask for it.
	Unsafe bool
	// Withheld says why there is no fix, if one was drafted and failed its check.
	Withheld string
}

// A Send names a call of a client in the user's code, in the same way in every package's analysis.
type Send struct{ Package, Line string }

// A Repeat is a call that suffers from a fault which stands elsewhere. It is not reported, but old baselines name it.
type Repeat struct {
	Pos      token.Pos
	Identity string
}

// A Check returns the faults of one kind in a package.
type Check func(*analysis.Pass, *finding.Result) Result

// New returns the analyzer for a rule, given the source of the rule's doc.go.
// Its result holds the findings that it reported, and the excused ones.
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
	defer ignores.reportUnused()
	if len(result.Findings) == 0 && len(result.Calls) == 0 {
		return result
	}

	scope := ScopeOf(pass)
	result.Calls = slices.DeleteFunc(result.Calls, func(c *Call) bool { return !scope.Contains(c.Pos) })
	callsOf := relateCalls(result.Calls, ignores)
	findings := distinct(result.Findings)
	result.Findings = nil
	for _, f := range findings {
		calls := callsOf[f.Identity]
		suffering := slices.DeleteFunc(slices.Clone(calls), func(c *Call) bool { return !c.Suffers() })
		if ignores.silence(f.Pos) || !scope.Contains(f.Pos) {
			if f.Via == "" || len(suffering) == 0 {
				continue
			}
			// The finding stood at one caller, which does not speak for the others.
			next := suffering[0]
			f.Pos, f.End, f.Via, f.Message, f.Fix = next.Pos, next.End, next.Route[0], next.Message, nil
		}
		if fromCgo(scope.fileAt(f.Pos)) {
			f.Fix = nil // its edits would be to cgo's output
		}
		f.Message = printable.Line(f.Message)
		f.Excused = len(calls) > 0 && len(suffering) == 0
		result.Findings = append(result.Findings, f)
		if !f.Excused {
			d := f.Diagnostic(pass)
			d.Message += affects(f, calls, suffering)
			deliver(pass, d)
		}
	}
	return result
}

// relateCalls applies the comments to the calls of a package, and returns them by the identity of their finding, in order.
func relateCalls(calls []*Call, ignores ignores) map[string][]*Call {
	slices.SortStableFunc(calls, func(a, b *Call) int { return cmp.Compare(a.Pos, b.Pos) })
	var ops []*Operation
	for _, c := range calls {
		c.Ignored = slices.ContainsFunc(c.spots, ignores.silence)
		ops = append(ops, &c.Operation)
	}
	Relate(ops)
	byIdentity := map[string][]*Call{}
	for _, c := range calls {
		if c.Identity != "" {
			byIdentity[c.Identity] = append(byIdentity[c.Identity], c)
		}
	}
	return byIdentity
}

// affects lists those of a finding's calls that suffer from it, unless its message says it all.
func affects(f Finding, calls, suffering []*Call) string {
	saysItAll := func(c *Call) bool { return c.Pos == f.Pos && c.Name == suffering[0].Name }
	if len(suffering) == 0 || len(suffering) == 1 && slices.ContainsFunc(calls, saysItAll) {
		return ""
	}
	var ops []*Operation
	for _, c := range suffering {
		ops = append(ops, &c.Operation)
	}
	return Affects(ops, ops[0].Path)
}

// distinct orders findings by position, and keeps one of those that say the same in one place.
func distinct(findings []Finding) []Finding {
	compare := func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.Message, b.Message))
	}
	sorted := slices.SortedStableFunc(slices.Values(findings), compare)
	return slices.CompactFunc(sorted, func(a, b Finding) bool { return compare(a, b) == 0 })
}

// Diagnostic returns the finding as the settings of a pass would have it, without a list of operations.
func (f Finding) Diagnostic(pass *analysis.Pass) analysis.Diagnostic {
	d := analysis.Diagnostic{Pos: f.Pos, End: f.End, Message: f.Message}
	if f.Fix != nil && (settings.Of(pass).UnsafeFixes || !f.Unsafe) {
		d.SuggestedFixes = []analysis.SuggestedFix{*f.Fix}
	}
	return rank(pass, d, f.Level)
}
