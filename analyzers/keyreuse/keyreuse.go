package keyreuse

import (
	"fmt"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/level"
	"github.com/retrylint/retrylint/internal/retry"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/rule"
)

// Analyzer reports different operations that carry one idempotency key.
var Analyzer = rule.Define(rule.Rule{
	Detector: finding.Detector{Name: "keyreuse", Send: judgeSend, Series: judgeSeries, Place: place, Clears: never, OfOperation: true},
	Level:    level.Error,
	Doc:      doc, Message: message, Cause: cause,
})

// judgeSend finds a constant key on a write whose content varies.
func judgeSend(s *retry.Send) finding.Verdict {
	if k := s.Request.Key; k != nil && k.Sure && k.Constant && s.Request.Varies && s.Request.Writes() {
		return finding.Verdict{Verdict: retry.Yes("its "+k.Name+" is a constant", k.Set)}
	}
	return finding.Verdict{Verdict: retry.No("it has no constant key", nil)}
}

// judgeSeries finds a loop that, after each success, sends another write under the same key.
func judgeSeries(r *retry.Retry) finding.Verdict {
	k := r.Request.Key
	shared := func(a retry.Attempt) bool { return a.Key != nil && a.Key.ID == k.ID && a.Key.Epoch == k.Epoch }
	switch {
	case k == nil || !k.Sure || !r.Request.Writes() || r.Success.Same().Answer != engine.No || !retry.Every(r.Next(), shared):
		return finding.Verdict{Verdict: retry.No("no two writes share a key", nil)}
	case k.Constant && k.Set.Home() && r.Request.Varies && r.Request.Send != nil:
		return finding.Verdict{Verdict: retry.No("its "+k.Name+" is a constant, which is the fault of the send", k.Set)}
	case k.Hidden && k.Drawn == nil:
		return finding.Verdict{Verdict: retry.Unknown("its "+k.Name+" is made out of sight", k.Set)}
	}
	return finding.Verdict{Verdict: retry.Yes("every turn has the same "+k.Name, k.Set)}
}

func place(f *finding.Fault) *engine.Site {
	if f.Use.Loop != nil {
		return f.Use.Site.Toward(f.Op.Site)[0].Innermost((*engine.Site).Home)
	}
	if set := f.Request.Key.Set; set.Own() && !f.Inherited {
		return set
	}
	return nil
}

// never lets a caller clear a fault: whatever it passes, the key is the same.
func never(_, _ *retry.Use) bool { return false }

func cause(f *finding.Fault) string { return "the key at " + f.At.String() }

func message(f *finding.Fault) string {
	key := f.Request.Key
	if f.Use.Loop == nil {
		return fmt.Sprintf("%s always has the same %s, so the server drops each later operation as a duplicate; make one key per operation",
			phrase.Of(f), key.Name)
	}
	return fmt.Sprintf("%s has one %s%s for every item of the loop, so the server drops all but the first as duplicates; make one key per item",
		phrase.Of(f), key.Name, phrase.Away(f, "made", key.Drawn))
}
