package nestedretry

import (
	"fmt"
	"math"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/level"
	"github.com/retrylint/retrylint/internal/retry"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/rule"
)

// Analyzer reports retries around code that retries the same failure.
var Analyzer = rule.Define(rule.Rule{
	Detector: finding.Detector{Name: "nestedretry", Retry: judge, Place: finding.AtAttempt},
	Level:    level.Warning, Mild: mild,
	Doc: doc, Message: message,
})

func judge(r *retry.Retry) finding.Verdict {
	if r.Success.Twice {
		return finding.Verdict{Verdict: retry.No("an attempt repeats the request after a success too", r.Request.Send)}
	}
	return finding.Under(r, func(o known.Outcome, t *retry.Trial) retry.Verdict {
		if !t.Repeats || r.Repairs(o) {
			return finding.Beside
		}
		if r.Whole && r.Gap() != nil {
			return retry.Unknown("the call was not read, so the two retries may be for different failures", r.Op.Site)
		}
		return retry.Yes("one attempt sends the request several times", r.Request.Send)
	}).Or("nothing further in retries the same failure")
}

func message(f *finding.Fault) string {
	product := "the two counts multiply"
	if t := f.Retry.Count(f.Outcomes[0]); !math.IsInf(t.Requests, 0) && t.Attempts > 0 {
		product = fmt.Sprintf("one call can make %g x %g = %g requests", t.Attempts, math.Ceil(t.Requests/t.Attempts), t.Requests)
	}
	return fmt.Sprintf("%s%s is retried here and again further in, so in an outage %s; retry in one place only",
		phrase.Of(f), phrase.Away(f, "sent", f.Request.Send), product)
}
