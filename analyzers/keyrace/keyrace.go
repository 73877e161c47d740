package keyrace

import (
	"fmt"
	"slices"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/handler"
	"github.com/retrylint/retrylint/internal/level"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/rule"
)

// Analyzer reports idempotency checks that concurrent duplicates can both pass.
var Analyzer = rule.Define(rule.Rule{
	Detector: finding.Detector{Name: "keyrace", Gate: judge, Place: finding.AtEvent},
	Level:    level.Error,
	Doc:      doc, Message: message, Cause: phrase.Gate,
	Advice: "claim the key in one atomic step before the work, as retrylint's idempotency middleware does",
})

func judge(g *handler.Gate) finding.Verdict {
	switch {
	case g.Verb == handler.Unseen:
		return finding.Verdict{Verdict: retry.Unknown("the store is out of sight, and its lookup may also claim the key", g.Site)}
	case g.Verb == handler.Claim:
		return finding.Verdict{Verdict: retry.No("the key is tested and set in one step", g.Site)}
	case g.Concurrent() == nil:
		return finding.Verdict{Verdict: retry.Unknown("no HTTP handler, and no go statement in a loop, is seen to lead here", nil)}
	}
	return finding.Across(g, func(p handler.Passage) finding.Verdict {
		work := g.Effect(p)
		if work == 0 {
			return finding.Verdict{}
		}
		if v := guarded(g, p, work); v.Reason != "" {
			return finding.Verdict{Verdict: v}
		}
		write := slices.IndexFunc(p.Events[p.At:], func(e handler.Event) bool { return e.Writes(g.Entry) })
		if write < 0 {
			return finding.Verdict{}
		}
		return finding.Verdict{
			Verdict: retry.Yes("a duplicate can pass the lookup until the key is written", p.Events[p.At+write].Site),
			Events:  []handler.Event{p.Events[p.At], p.Events[work]},
		}
	}).Or("no work that changes anything goes with a write of the entry")
}

// guarded tells what keeps a duplicate from doing the work too. It gives no reason if nothing does.
func guarded(g *handler.Gate, p handler.Passage, work int) retry.Verdict {
	for i, e := range p.Events[:work] {
		switch {
		case e.Verb == handler.Claim && e.Decides():
			return retry.No("the key is claimed before the work", e.Site)
		case e.Verb == handler.Read && e.Decides() && slices.ContainsFunc(p.Events[i:], func(w handler.Event) bool { return w.Writes(e.Entry) && w.LockedWith(e) }):
			return retry.No("one lock is held from the lookup to the write", e.Site)
		case e.Verb == handler.Unseen, e.Keyed && !e.Looks:
			return retry.Unknown(e.Name+" receives the key before the work, and may claim it", e.Site)
		}
	}
	allInTx := true
	for _, e := range p.Events[work:] {
		switch {
		case g.Skips(e) && !e.Looks && e.Keyed:
			return retry.No("the work is given the key, and may drop a duplicate itself", e.Site)
		case g.Skips(e) && !e.Looks:
			allInTx = allInTx && e.InTx
		case e.Verb == handler.Claim && e.InTx && e.Decides() && allInTx:
			return retry.No("a failed insert of the key rolls the work back", e.Site)
		case e.Writes(g.Entry):
			return retry.Verdict{}
		}
	}
	return retry.Verdict{}
}

func message(f *finding.Fault) string {
	return fmt.Sprintf("the idempotency key is looked up%s and stored in separate steps, so concurrent duplicates both run %s",
		phrase.Away(f, "read", f.Gate.Site), f.Work().Name)
}
