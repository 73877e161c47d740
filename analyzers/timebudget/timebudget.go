package timebudget

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/finding/rule"
	"github.com/retrylint/retrylint/internal/model"
)

// Analyzer reports retries whose first attempt can use up all their time.
var Analyzer = rule.New("timebudget", doc, check)

func check(_ *analysis.Pass, m *model.Result) (findings []rule.Finding) {
	for f := range m.Of(model.TimeBudget) {
		findings = append(findings, rule.Finding{Pos: f.Pos(), Message: message(f), Cause: phrase.Retry(f)})
	}
	return findings
}

func message(f *model.Fault) string {
	return fmt.Sprintf("one attempt at %s may take %s but the whole retry has %s, so a slow attempt is never retried; give each attempt a shorter timeout",
		phrase.Of(f), phrase.Duration(f.Attempt.After), phrase.Duration(f.Overall))
}
