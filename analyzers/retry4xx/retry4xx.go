package retry4xx

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/model"
	"github.com/retrylint/retrylint/internal/phrase"
	"github.com/retrylint/retrylint/internal/rule"
)

// Analyzer reports retries of responses that can never succeed.
var Analyzer = rule.New("retry4xx", doc, check)

func check(_ *analysis.Pass, m *model.Result) (findings []rule.Finding) {
	for f := range m.Of(model.Retry4xx) {
		findings = append(findings, rule.Finding{Pos: f.Pos(), Message: message(f), Cause: phrase.Retry(f)})
	}
	return findings
}

func message(f *model.Fault) string {
	return fmt.Sprintf("%s%s is retried after %s, which no further attempt can mend, so the error comes late and the server is loaded for nothing",
		phrase.Of(f), phrase.Away(f, "sent", f.Request.Send), phrase.Outcomes(f.Op, f.Outcomes))
}
