package keyearly

import (
	"fmt"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/handler"
	"github.com/retrylint/retrylint/internal/level"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/rule"
)

// Analyzer reports idempotency keys that stay marked when their work has failed.
var Analyzer = rule.Define(rule.Rule{
	Detector: finding.Detector{Name: "keyearly", Gate: judge, Place: finding.AtEvent},
	Level:    level.Error,
	Doc:      doc, Message: message, Cause: phrase.Gate,
	Advice: "release the key when the work fails, as retrylint's idempotency middleware does",
})

// brief is the longest life of a mark that a sender's retries are likely to outlast.
const brief = float64(time.Minute)

func judge(g *handler.Gate) finding.Verdict {
	if g.Verb == handler.Unseen {
		return finding.Verdict{Verdict: retry.Unknown("the store is out of sight, so it is not known what marks the key", g.Site)}
	}
	return finding.Across(g, func(p handler.Passage) finding.Verdict {
		mark := slices.IndexFunc(p.Events[p.At:], func(e handler.Event) bool { return e.Writes(g.Entry) })
		if mark < 0 {
			return finding.Verdict{}
		}
		// Only the first step after the mark counts. Once one has succeeded, a second run would repeat it.
		events := p.Events[p.At+mark:]
		work := slices.IndexFunc(events, func(e handler.Event) bool { return e.Verb == handler.Work })
		earlier := slices.ContainsFunc(p.Events[p.At:p.At+mark], func(e handler.Event) bool { return e.Verb == handler.Work && !e.Looks })
		if work < 0 || earlier || !events[work].Failed || !g.Skips(events[work]) || p.PassedOn == nil {
			return finding.Verdict{}
		}
		if v := lapses(g, events, work); v.Reason != "" {
			return finding.Verdict{Verdict: v}
		}
		return finding.Verdict{
			Verdict: retry.Yes("the failure is passed on, and the mark stays", p.PassedOn),
			Events:  []handler.Event{events[0], events[work]},
		}
	}).Or("no failure of work that follows a mark is passed on")
}

// lapses tells how a mark, the first of some events, ends when the work fails. It gives no reason if it stays.
func lapses(g *handler.Gate, events []handler.Event, work int) retry.Verdict {
	mark := events[0]
	if window := g.Window(); 0 < window && window <= brief {
		return retry.No("the lookup ignores a mark that is over a minute old", g.Site)
	}
	if g.Admits(mark, events[work]) {
		return retry.No("the lookup lets a retry pass a mark in this state", g.Site)
	}
	if mark.InTx && !slices.ContainsFunc(events[:work], func(e handler.Event) bool { return e.Verb == handler.Commit }) {
		return retry.No("the mark is rolled back with the work", mark.Site)
	}
	for i, e := range events {
		switch {
		case e.Entry == g.Entry && 0 < e.TTL && e.TTL <= brief:
			return retry.No("the mark expires within a minute", e.Site)
		case e.Entry == g.Entry && e.Verb == handler.Delete:
			return retry.No("the mark is deleted", e.Site)
		case i <= work:
		case e.Writes(g.Entry), e.Entry == g.Entry && e.Verb == handler.Expire:
			return retry.No("the mark is overwritten after the failure", e.Site)
		case e.Verb == handler.Unseen, e.Keyed:
			return retry.Unknown(e.Name+" receives the key after the failure, and may release it", e.Site)
		}
	}
	return retry.Verdict{}
}

func message(f *finding.Fault) string {
	return fmt.Sprintf("the idempotency key is marked%s before %s runs and stays marked if that fails, so the retry is taken for a duplicate",
		phrase.Away(f, "written", f.Events[0].Site), f.Work().Name)
}
