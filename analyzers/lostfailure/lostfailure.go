package lostfailure

import (
	"fmt"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/level"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/rule"
)

// Analyzer reports retries that give up and return a nil error.
var Analyzer = rule.Define(rule.Rule{
	Detector: finding.Detector{Name: "lostfailure", Retry: judge, Place: place, OfPlace: true},
	Level:    level.Error,
	Doc:      doc, Message: message, Fix: fix,
	Advice: "keep the last failure, and return it",
})

func judge(r *retry.Retry) finding.Verdict {
	if reporter(r) == nil {
		return finding.Verdict{Verdict: retry.No("the function has no error result, or is a library's", r.Site)}
	}
	if i := slices.IndexFunc(r.Calls(), isHook); i >= 0 {
		return finding.Verdict{Verdict: retry.Unknown("a hook runs each attempt, and may make an error of it", r.Calls()[i])}
	}
	if coarse := r.Coarse(); coarse != nil {
		if v := judge(coarse); v.Answer == engine.No {
			return v
		}
	}
	verdicts := map[*retry.Trial]retry.Verdict{}
	return finding.Under(r, func(o known.Outcome, t *retry.Trial) retry.Verdict {
		if r.Repairs(o) {
			return finding.Beside
		}
		if _, judged := verdicts[t]; !judged {
			verdicts[t] = loses(r, o)
		}
		return verdicts[t]
	}).Or("it tries again only after it has mended something")
}

// isHook reports whether a call hands a function to one that is held in a field, where another may take its place.
func isHook(call *engine.Site) bool {
	in := call.Instr
	if in.Op != ir.CallValue || !slices.ContainsFunc(in.Call.Args[1:], func(t ir.Type) bool { return t.Kind == ir.Function }) {
		return false
	}
	callee := call.Func.Def(in.Args[0])
	return callee.Op == ir.Load && call.Func.FieldRead(callee) != ""
}

const (
	outOfAttempts = "the attempts run out"
	outOfTime     = "the time runs out"
)

func loses(r *retry.Retry, o known.Outcome) retry.Verdict {
	ways, whole := waysOfGivingUp(r, o)
	if !whole {
		return retry.Unknown("code that was not read may report the failure", r.Site)
	}
	verdict := retry.No("when the retry gives up, a result says so", nil)
	for _, s := range ways {
		switch {
		case len(s.returns) == 0 || !retry.Every(s.returns, isBlank):
		case slices.ContainsFunc(s.returns, func(ret returnPath) bool { return ret.reports }):
			verdict = retry.No("giving up is logged or handed on, or other remote work follows", s.returns[0].site)
		case s.timed:
			return retry.Yes(outOfTime, s.returns[0].site)
		default:
			return retry.Yes(outOfAttempts, s.returns[0].site)
		}
	}
	return verdict
}

func place(f *finding.Fault) *engine.Site { return f.Where }

func message(f *finding.Fault) string {
	failure := "still fails"
	if len(f.Outcomes) < len(f.Retry.Outcomes) {
		failure = "still gets " + phrase.Outcomes(f.Outcomes)
	}
	return fmt.Sprintf("a nil error is returned%s when %s and %s %s, so the caller takes the failure for a success",
		phrase.Away(f, "by the return", f.Where), f.Reason, phrase.Of(f), failure)
}
