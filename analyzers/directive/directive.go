package directive

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/finding/ignore"
	"github.com/retrylint/retrylint/internal/level"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/settings"
)

// New returns the analyzer for directives that may name the given rules.
func New(rules []*analysis.Analyzer) *analysis.Analyzer {
	var known []string
	for _, r := range rules {
		known = append(known, r.Name)
	}
	return &analysis.Analyzer{
		Name:     "directive",
		Doc:      rule.Doc(doc),
		URL:      rule.Docs + "rules/directive.md",
		Requires: []*analysis.Analyzer{settings.Analyzer},
		Run: func(pass *analysis.Pass) (any, error) {
			for file := range rule.Files(pass) {
				for _, d := range ignore.Directives(pass.Fset, file) {
					if fault := faultOf(d, known); fault != "" {
						rule.Report(pass, analysis.Diagnostic{Pos: d.Pos, Message: fault}, level.Warning)
					}
				}
			}
			return nil, nil
		},
	}
}

// faultOf says what is wrong with a directive, if anything.
func faultOf(d ignore.Directive, known []string) string {
	name := "//retrylint:" + d.Verb
	knownVerb := d.Verb == ignore.Line || d.Verb == ignore.File
	unknown := slices.IndexFunc(d.Rules, func(r string) bool { return !slices.Contains(known, r) })
	switch {
	case d.Spaced && knownVerb && len(d.Rules) > 0 && unknown < 0:
		return fmt.Sprintf("the space after // makes this a plain comment, so it ignores nothing; write %s", name)
	case d.Spaced:
		return "" // prose
	case !knownVerb:
		return fmt.Sprintf("%q is no directive; write //retrylint:%s or //retrylint:%s", name, ignore.Line, ignore.File)
	case len(d.Rules) == 0:
		return fmt.Sprintf("%s names no rule, so it ignores nothing; write %[1]s rule reason", name)
	case unknown >= 0:
		return fmt.Sprintf("%s names the unknown rule %q; the rules are %s", name, d.Rules[unknown], strings.Join(known, ", "))
	case d.Reason == "":
		return fmt.Sprintf("%s gives no reason, so it ignores nothing; say why after %s", name, strings.Join(d.Rules, ","))
	}
	return ""
}
