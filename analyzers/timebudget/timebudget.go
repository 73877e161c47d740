package timebudget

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

// Analyzer reports retries whose first attempt can use up all their time.
var Analyzer = rule.Define(rule.Rule{
	Detector: finding.Detector{Name: "timebudget", Retry: judge, Place: finding.AtAttempt},
	Level:    level.Note,
	Doc:      doc, Message: message,
})

func judge(r *retry.Retry) finding.Verdict {
	if r.Library != nil && r.Library.Backstop {
		return finding.Verdict{Verdict: retry.No("the library's limit on an attempt is a backstop, which a deadline may well undercut", r.Site)}
	}
	return finding.Under(r, func(o known.Outcome, _ *retry.Trial) retry.Verdict {
		if !o.Slow() && o != known.Failed {
			return finding.Beside
		}
		switch attempt, overall := r.Limits(o); {
		case aroundTransport(r, o):
			return retry.Yes("the client's Timeout covers all attempts, and none has a limit of its own", r.Request.Send)
		case math.IsInf(attempt.After, 0) || math.IsInf(overall, 0):
			return retry.No("it is not shown to limit both one attempt and all of them", nil)
		case attempt.After < overall:
			return retry.No("an attempt has less time than the whole retry", attempt.Site)
		default:
			return retry.Yes("one attempt may take all the time that there is", attempt.Site)
		}
	}).Or("a timeout is not retried")
}

func message(f *finding.Fault) string {
	attempt, overall := f.Retry.Limits(f.Outcomes[0])
	if math.IsInf(attempt.After, 0) {
		attempt.After = overall
	}
	return fmt.Sprintf("one attempt at %s may take %s but the whole retry has %s, so a slow attempt is never retried; give each attempt a shorter timeout",
		phrase.Of(f), phrase.Duration(attempt.After), phrase.Duration(overall))
}

// aroundTransport reports whether a transport retries within the Timeout of its client, and limits no attempt.
func aroundTransport(r *retry.Retry, o known.Outcome) bool {
	t := r.Trials[o]
	first := t.Attempts[0][0]
	return o == known.TimedOut && r.Library == nil && len(first.Deadlines) > 0 && !first.Guarded && retry.Every(first.Deadlines, func(d known.Deadline) bool {
		return d.OfClient && d.Epoch < t.Began && !math.IsInf(d.After, 0)
	})
}
