package bodyleak

import (
	"fmt"
	"net/http"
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

// Analyzer reports responses that lead to another attempt and are never closed.
var Analyzer = rule.Define(rule.Rule{
	Detector: finding.Detector{Name: "bodyleak", Retry: judge, Place: place, OfPlace: true},
	Level:    level.Warning,
	Doc:      doc, Message: message, Fix: fix,
	Advice: "close the body before the next attempt",
})

func judge(r *retry.Retry) finding.Verdict {
	inGoroutine := func(call *engine.Site) bool { return call.Instr.Mode&ir.Go != 0 }
	switch {
	case r.Op.Transport != known.HTTP:
		return finding.Verdict{Verdict: retry.No("the operation is no HTTP request", r.Op.Site)}
	case slices.Equal(r.Request.Methods, []string{http.MethodHead}):
		return finding.Verdict{Verdict: retry.No("the response to a HEAD has no body", r.Op.Site)}
	case r.Whole || slices.ContainsFunc(r.Calls(), inGoroutine):
		return finding.Verdict{Verdict: retry.Unknown("the response cannot be followed", r.Op.Site)}
	}
	verdicts := map[*retry.Trial]retry.Verdict{}
	return finding.Under(r, func(o known.Outcome, t *retry.Trial) retry.Verdict {
		if o.Status == 0 || r.Repairs(o) {
			return finding.Beside
		}
		if _, judged := verdicts[t]; !judged {
			verdicts[t] = leaks(r, o)
		}
		return verdicts[t]
	}).Or("no response leads to another attempt")
}

func leaks(r *retry.Retry, o known.Outcome) retry.Verdict {
	leak, whole := findLeak(r, o)
	switch {
	case leak == nil:
		return retry.No("the response is closed, read to its end or handed on", r.Op.Site)
	case !whole:
		return retry.Unknown("code that was not read may close the response", r.Op.Site)
	case leak.Deferred && capped(r, o):
		return retry.No("a defer closes the response, and the attempts have a cap", leak.Call)
	}
	call := leak.Call
	if callback := r.Callback(); !call.Own() && callback != nil && len(callback.Path()) > len(call.Path()) {
		call = callback // a library drops what its callback returns
	}
	switch {
	case !call.Own() || !slices.ContainsFunc(call.Instr.Call.Results, known.IsResponse) || r.Library != nil && call.Source == r.Site.Source:
		return retry.No("the response is a library's to close", call)
	case leak.Deferred:
		return retry.Yes(onlyDeferred, call)
	}
	return retry.Yes("the response is still open when the next attempt is over", call)
}

const onlyDeferred = "the response is closed only when the retry ends, and the attempts have no cap"

func place(f *finding.Fault) *engine.Site { return f.Where }

func message(f *finding.Fault) string {
	how := "is never closed"
	if f.Reason == onlyDeferred {
		how = "is closed only when the whole retry ends"
	}
	return fmt.Sprintf("a response to %s that is retried %s%s, so each failed attempt holds a connection",
		phrase.Of(f), how, phrase.Away(f, "received", f.Where))
}
