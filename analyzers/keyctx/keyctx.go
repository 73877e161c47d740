package keyctx

import (
	"fmt"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/handler"
	"github.com/retrylint/retrylint/internal/level"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/rule"
)

// Analyzer reports idempotency records that are saved under the request's context.
var Analyzer = rule.Define(rule.Rule{
	Detector: finding.Detector{Name: "keyctx", Gate: judge, Place: place},
	Level:    level.Error,
	Doc:      doc, Message: message, Cause: phrase.Gate, Fix: fix,
	Advice: "save it under context.WithoutCancel, with a timeout",
})

func judge(g *handler.Gate) finding.Verdict {
	var exposed, safe []handler.Event
	var work handler.Event
	sound := retry.No("the entry is not written after the work", nil)
	for _, p := range g.Passages {
		at := g.Effect(p)
		for _, e := range p.Events[at:] {
			switch {
			case at == 0 || !e.Writes(g.Entry):
			case e.InTx:
				sound, safe = retry.No("the record is written in a transaction", e.Site), append(safe, e)
			case e.Hangup == nil:
				sound = retry.No("the request's context is not seen to reach the write", e.Site)
			case !includes(exposed, e):
				exposed, work = append(exposed, e), p.Events[at]
			}
		}
	}
	// A transaction that only some paths begin is taken to be in use.
	if exposed = slices.DeleteFunc(exposed, func(e handler.Event) bool { return includes(safe, e) }); len(exposed) == 0 {
		return finding.Verdict{Verdict: sound}
	}
	return finding.Verdict{Verdict: retry.Yes("a hang-up during the work cancels the write", exposed[0].Site), Events: append(exposed, work)}
}

func includes(events []handler.Event, e handler.Event) bool {
	return slices.ContainsFunc(events, func(x handler.Event) bool { return x.Site.Same(e.Site) })
}

func place(f *finding.Fault) *engine.Site { return departure(f.Events[0], f.Work()) }

// departure returns the outermost call that takes the request's context to a write, and not to the work too.
func departure(write, work handler.Event) *engine.Site {
	if beside := write.CallNear(work); len(beside.Path()) > len(write.Hangup.Path()) {
		return beside
	}
	return write.Hangup
}

func message(f *finding.Fault) string {
	return fmt.Sprintf("the idempotency record is saved%s under the request's context, so it is lost if the client hangs up, and the retry does not find it",
		phrase.Away(f, "written", f.Events[0].Site))
}
