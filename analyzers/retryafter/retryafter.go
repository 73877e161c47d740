package retryafter

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/level"
	"github.com/retrylint/retrylint/internal/retry"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/rule"
)

// Analyzer reports retries that ignore Retry-After, or obey it without a cap.
var Analyzer = rule.Define(rule.Rule{
	Detector: finding.Detector{Name: "retryafter", Retry: judge, Place: finding.AtWait, OfPolicy: true},
	Level:    level.Warning, Mild: mild,
	Doc: doc, Message: message, Fix: fix,
	Advice: "wait for as long as the header asks, up to a limit",
})

func judge(r *retry.Retry) finding.Verdict {
	parks := finding.Under(r, func(o known.Outcome, t *retry.Trial) retry.Verdict {
		waits := r.Waits(o)
		i := slices.IndexFunc(waits, func(w known.Wait) bool { return w.Uncapped })
		if o.Hint != known.LongHint || !t.Certain || i < 0 || !retry.Every(waits, func(w known.Wait) bool { return w.Uncapped || !w.Server }) {
			return finding.Beside
		}
		return retry.Yes("it waits for as long as the reply asks", waits[i].Set)
	})
	if parks.Answer == engine.Yes {
		return parks
	}

	// Code that obeys the header for one status knows of it, and names another by retrying it.
	knows := slices.ContainsFunc(r.Outcomes, func(o known.Outcome) bool {
		return o.Hint == known.ShortHint && r.Surely(o) && slices.ContainsFunc(r.Waits(o), func(w known.Wait) bool { return w.Server && w.Exact })
	})
	return finding.Under(r, func(o known.Outcome, t *retry.Trial) retry.Verdict {
		switch {
		case o.Hint != known.ShortHint || !t.Singled && !t.Listed && !knows:
			return finding.Beside
		case !knows && !t.Listed && faresLikeAny(r, o):
			return retry.No("it retries every status alike, so to name "+o.Label+" serves something else", r.Site)
		case t.Repeats:
			return retry.No("a retry further in is the first to answer "+o.Label, r.Request.Send)
		case t.ReadsHint:
			return retry.No("it reads Retry-After, or hands the reply to code that may", r.Site)
		case !t.Certain || slices.ContainsFunc(r.Waits(o), func(w known.Wait) bool { return w.Hidden || w.Server }):
			return retry.Unknown("code out of sight has a say in what follows "+o.Label, t.Doubt)
		}
		return retry.Yes("it names "+o.Label+" as retryable, and does not read Retry-After", r.Site)
	}).Or("it names neither 429 nor 503 as retryable")
}

// faresLikeAny reports whether statuses that the code does not name are sure to be retried too, after the same waits as one that it does.
func faresLikeAny(r *retry.Retry, named known.Outcome) bool {
	sameWait := func(a, b known.Wait) bool { return a.Set.Same(b.Set) && a.Most == b.Most }
	return retry.Every([]int{http.StatusUnprocessableEntity, http.StatusInternalServerError}, func(status int) bool {
		o := known.Status(status)
		return r.Surely(o) && slices.EqualFunc(r.Waits(o), r.Waits(named), sameWait)
	})
}

// uncapped reports whether the fault is that the header is obeyed with no cap.
func uncapped(f *finding.Fault) bool { return f.Outcomes[0].Hint == known.LongHint }

func message(f *finding.Fault) string {
	if uncapped(f) {
		return fmt.Sprintf("the retry of %s obeys Retry-After with no cap, so one reply can park the caller for days", phrase.Of(f))
	}
	return fmt.Sprintf("%s is retried after %s without reading Retry-After, so it comes back before the server wants it",
		phrase.Of(f), phrase.Outcomes(f.Outcomes))
}
