package unboundedloop

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/model"
	"github.com/retrylint/retrylint/internal/phrase"
	"github.com/retrylint/retrylint/internal/rule"
)

// Analyzer reports retries that nothing ends.
var Analyzer = rule.New("unboundedloop", doc, check)

func check(_ *analysis.Pass, m *model.Result) (findings []rule.Finding) {
	for f := range m.Of(model.UnboundedLoop) {
		findings = append(findings, rule.Finding{Pos: f.Pos(), Message: message(f), Cause: phrase.Retry(f)})
	}
	return findings
}

func message(f *model.Fault) string {
	failure := "it fails"
	if len(f.Outcomes) < len(f.Retry.Outcomes) {
		failure = "it gets " + phrase.Outcomes(f.Op, f.Outcomes)
	}
	return fmt.Sprintf("%s is retried%s for as long as %s, so an outage blocks the caller for ever",
		phrase.Of(f), phrase.Away(f, "by the loop", f.Retry.Site), failure)
}
