package keyinloop

import (
	"cmp"
	"fmt"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/level"
	"github.com/retrylint/retrylint/internal/retry"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/rule"
)

// Analyzer reports idempotency keys that change between the attempts of one operation.
var Analyzer = rule.Define(rule.Rule{
	Detector: finding.Detector{Name: "keyinloop", Retry: judge, Place: place, OfOperation: true, Vouches: "key"},
	Level:    level.Error,
	Doc:      doc, Message: message, Fix: fix,
	Advice: "make the key once, before the first attempt, and pass it in",
})

func judge(r *retry.Retry) finding.Verdict {
	return finding.Under(r, func(o known.Outcome, t *retry.Trial) retry.Verdict {
		switch key := t.Again()[0].Key; {
		case o.Class != known.PerhapsApplied:
			return finding.Beside
		case key == nil:
			return retry.No("it has no key", nil)
		case r.RenewsKey(o):
			return retry.Yes("each attempt has a new "+key.Name, cmp.Or(key.Drawn, key.Set))
		case key.Hidden && key.Drawn == nil:
			return retry.Unknown("its "+key.Name+" is made out of sight", key.Set)
		default:
			return retry.No("all attempts have one "+key.Name, key.Set)
		}
	}).Or("it is not sent again after a failure that may have been applied")
}

// place returns the call that makes the key, in the function that puts it in the request, if that is the user's.
func place(f *finding.Fault) *engine.Site {
	key := f.Request.Key
	made := key.Set
	if key.Drawn != nil {
		drawn, set := key.Drawn.Path(), cmp.Or(key.Set, f.Op.Site).Path()
		i := 0
		for i < len(drawn)-1 && i < len(set)-1 && drawn[i].Same(set[i]) {
			i++
		}
		made = drawn[i]
	}
	if made.Home() && made.Source.Line > 0 {
		return made
	}
	return finding.AtAttempt(f)
}

func message(f *finding.Fault) string {
	key := f.Request.Key
	return fmt.Sprintf("%s is sent again%s with a new %s%s, so the server may apply it twice",
		phrase.Of(f), phrase.Away(f, "by the retry", f.Retry.Site), key.Name, phrase.Away(f, "set", key.Set))
}
