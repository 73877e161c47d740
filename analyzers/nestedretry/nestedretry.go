package nestedretry

import (
	"fmt"
	"math"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/finding/rule"
	"github.com/retrylint/retrylint/internal/model"
)

// Analyzer reports retries around code that retries the same failure.
var Analyzer = rule.New("nestedretry", doc, check)

func check(_ *analysis.Pass, m *model.Result) (findings []rule.Finding) {
	for f := range m.Of(model.NestedRetry) {
		findings = append(findings, rule.Finding{Pos: f.Pos(), Message: message(f), Cause: phrase.Retry(f)})
	}
	return findings
}

func message(f *model.Fault) string {
	product := "the two counts multiply"
	if t := f.Tally; !math.IsInf(t.Requests, 0) && t.Attempts > 0 {
		product = fmt.Sprintf("one call can make %g x %g = %g requests", t.Attempts, math.Ceil(t.Requests/t.Attempts), t.Requests)
	}
	return fmt.Sprintf("%s%s is retried here and again further in, so in an outage %s; retry in one place only",
		phrase.Of(f), phrase.Away(f, "sent", f.Request.Send), product)
}
