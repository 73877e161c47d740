package unboundedloop

import (
	"fmt"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/level"
	"github.com/retrylint/retrylint/internal/retry"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/rule"
)

// Analyzer reports retries that nothing ends.
var Analyzer = rule.Define(rule.Rule{
	Detector: finding.Detector{Name: "unboundedloop", Retry: judge, Place: finding.AtCycle, OfPolicy: true, Vouches: "bound"},
	Level:    level.Warning,
	Doc:      doc, Message: message, Fix: fix,
	Advice: "cap the attempts, and report the last failure",
})

func judge(r *retry.Retry) finding.Verdict {
	option := r.Defers && r.Site.Func.Exported
	v := finding.Under(r, func(o known.Outcome, t *retry.Trial) retry.Verdict {
		if !t.Endless {
			option = option || t.End.By&engine.Given != 0 && !t.End.Stopped
			return ending(t.End)
		}
		if remote := r.Remote(o); remote.Answer != engine.Yes {
			return remote
		}
		return retry.Yes("while it gets "+phrase.Outcomes([]known.Outcome{o})+", no path leaves", r.Site)
	})
	v.Option = option
	return v
}

func ending(e retry.End) retry.Verdict {
	switch {
	case e.Stopped:
		return retry.No("a context or a stop signal ends it", e.Site)
	case !e.Seen:
		return retry.Unknown("no test was seen to end it", nil)
	case e.By&engine.Clock != 0:
		return retry.No("a time limit ends it", e.Site)
	case e.By == 0 || e.By&engine.Limit != 0:
		return retry.No("a count ends it", e.Site)
	}
	return retry.Unknown("something out of sight may end it", e.Site)
}

func message(f *finding.Fault) string {
	failure := "it fails"
	if len(f.Outcomes) < len(f.Retry.Outcomes) {
		failure = "it gets " + phrase.Outcomes(f.Outcomes)
	}
	return fmt.Sprintf("%s is retried%s for as long as %s, so an outage blocks the caller for ever",
		phrase.Of(f), phrase.Away(f, "by the loop", f.Retry.Site), failure)
}
