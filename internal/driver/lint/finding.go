package lint

import (
	"cmp"
	"go/token"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/finding/rule"
)

// A Finding is a diagnostic, with what the command needs to show, record or fix it.
type Finding struct {
	analysis.Diagnostic
	Rule     string
	Cause    string // shared by findings with one cause, or empty
	Package  *packages.Package
	Position token.Position // as the compiler would give it, obeying //line comments
	Place    Place
}

// IsError reports whether the fault can duplicate a write. Other findings are warnings.
func (f Finding) IsError() bool {
	return (f.Rule == "nokey" || f.Rule == "keyinloop") && f.Category != rule.UnusedIgnore
}

// Fixable reports whether the finding has a fix, in a file that is the user's own.
func (f Finding) Fixable() bool {
	return len(f.SuggestedFixes) > 0 && f.Package.Module != nil && f.Package.Module.Main
}

func findingsOf(action *checker.Action, lines *lines) []Finding {
	type key struct {
		pos     token.Pos
		message string
	}
	causes := map[key]string{}
	reported, _ := action.Result.(rule.Result)
	for _, f := range reported.Findings {
		causes[key{f.Pos, f.Message}] = f.Cause
	}
	var findings []Finding
	for _, d := range action.Diagnostics {
		findings = append(findings, Finding{
			Diagnostic: d,
			Rule:       action.Analyzer.Name,
			Cause:      causes[key{d.Pos, d.Message}],
			Package:    action.Package,
			Position:   action.Package.Fset.Position(d.Pos),
			Place:      lines.placeOf(action.Package, d.Pos),
		})
	}
	return findings
}

func compareFindings(a, b Finding) int {
	return cmp.Or(
		cmp.Compare(a.Place.File, b.Place.File),
		cmp.Compare(a.Place.Line, b.Place.Line),
		cmp.Compare(a.Place.Column, b.Place.Column),
		cmp.Compare(a.Rule, b.Rule),
		cmp.Compare(a.Message, b.Message),
	)
}
