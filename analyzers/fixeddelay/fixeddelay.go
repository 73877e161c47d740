package fixeddelay

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/level"
	"github.com/retrylint/retrylint/internal/retry"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/rule"
)

// Analyzer reports retries whose waits have no jitter.
var Analyzer = rule.Define(rule.Rule{
	Detector: finding.Detector{Name: "fixeddelay", Retry: judge, Place: place, OfPolicy: true, Clears: clears},
	Level:    level.Warning, Mild: mild,
	Doc: doc, Message: message, Spares: hurried, Fix: fix,
	Advice: "wait for a random time that grows with each attempt",
})

const noWait = "there is no wait between the attempts"

func judge(r *retry.Retry) finding.Verdict {
	v := finding.Under(r, func(o known.Outcome, t *retry.Trial) retry.Verdict {
		if o.Hinted() {
			return finding.Beside
		}
		if remote := r.Remote(o); remote.Answer != engine.Yes {
			return remote
		}
		if r.Repairs(o) {
			return retry.No("it repairs what was wrong before it tries again", r.Site)
		}
		if waits := ownWaits(usual(r.Waits(o), t)); slices.ContainsFunc(waits, func(w known.Wait) bool { return w.Most > 0 || w.Server }) {
			return judgeWaits(waits)
		}
		for _, paths := range t.Attempts[1:] {
			if retry.Every(paths, func(a retry.Attempt) bool { return a.MayHaveWaited }) {
				return retry.Unknown("code out of sight may wait between the attempts", r.Site)
			}
		}
		return retry.Yes(noWait, r.Site)
	}).Or("it tries again only when the server asks it to")
	if v.Waits = r.Outermost(ownWaits(v.Waits)); v.Reason == noWait {
		v.Waits = slices.DeleteFunc(v.Waits, func(w known.Wait) bool { return w.Rare })
	}
	v.Option = r.AnyWait(func(w known.Wait) bool { return w.Random || w.Hidden })
	return v
}

// usual leaves out the sound waits that only a particular reply gets, if other replies are retried too.
func usual(waits []known.Wait, t *retry.Trial) []known.Wait {
	rare := len(waits) > 0 && retry.Every(waits, func(w known.Wait) bool { return w.Rare })
	others := t.Usual && !retry.Every(t.Again(), func(a retry.Attempt) bool { return a.Unusual })
	if rare && others && judgeWaits(waits).Answer != engine.Yes {
		return nil
	}
	return waits
}

// ownWaits returns the waits that pace the retry. A rate limiter is not one, and nor is a semaphore beside a timer.
func ownWaits(waits []known.Wait) []known.Wait {
	timed := slices.ContainsFunc(waits, func(w known.Wait) bool { return w.Set != nil && !w.Limiter })
	waits = slices.DeleteFunc(slices.Clone(waits), func(w known.Wait) bool { return w.Limiter || timed && w.Set == nil })
	// Where one timer is set by the server or else by the code, the code's is the one to judge.
	own := slices.DeleteFunc(slices.Clone(waits), func(w known.Wait) bool { return w.Server || w.Most == 0 })
	return slices.DeleteFunc(waits, func(w known.Wait) bool {
		return w.Server && !w.Random && slices.ContainsFunc(own, func(x known.Wait) bool { return x.Set.Same(w.Set) })
	})
}

func judgeWaits(waits []known.Wait) retry.Verdict {
	for _, w := range waits {
		switch {
		case w.Random:
			return retry.No("the wait is random", w.Set)
		case w.Server:
			return retry.No("the server sets the wait", w.Set)
		case w.Hidden:
			return retry.Unknown("code out of sight sets the wait", cmp.Or(w.Set, w.Site))
		}
	}
	return retry.Yes("nothing random goes into the wait", waits[0].Set)
}

// clears takes a caller's word only where it shows jitter, or an operation that is local.
func clears(outer, _ *retry.Use) bool {
	return slices.ContainsFunc(outer.Model().Loop.Retries(), func(r *retry.Retry) bool {
		return r.Request.Local || r.AnyWait(func(w known.Wait) bool { return w.Random })
	})
}

func message(f *finding.Fault) string {
	if len(f.Waits) == 0 {
		return fmt.Sprintf("%s is retried%s with no wait, so a server in trouble is hit again at once",
			phrase.Of(f), phrase.Away(f, "by the loop", f.Retry.Site))
	}
	return fmt.Sprintf("%s is retried after a wait%s with no jitter, so clients that fail together come back together",
		phrase.Of(f), phrase.Away(f, "set", f.Waits[0].Set))
}
