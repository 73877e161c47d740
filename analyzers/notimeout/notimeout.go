package notimeout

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

// Analyzer reports HTTP calls that nothing bounds.
var Analyzer = rule.Define(rule.Rule{
	Detector: finding.Detector{Name: "notimeout", Send: judge, Place: place},
	Level:    level.Warning,
	Doc:      doc, Message: message, Cause: cause, Spares: waitsOnPurpose, Fix: fix,
	Advice: "give the context a deadline", Alternative: alternative,
})

// judge finds a fault if no path to a send has a bound.
func judge(s *retry.Send) finding.Verdict {
	if s.Fallback {
		return finding.Verdict{Verdict: retry.Unknown("the client is a caller's, if that has one", s.Request.Send)}
	}
	for _, req := range s.Paths {
		if v := hangs(req); v.Answer != engine.Yes {
			return finding.Verdict{Verdict: v}
		}
	}
	return finding.Verdict{Verdict: hangs(s.Request)}
}

func hangs(req *known.Request) retry.Verdict {
	switch {
	case len(req.Deadlines) > 0:
		return retry.No("a timeout or a deadline bounds it", req.Deadlines[0].Site)
	case req.Bounded() && req.Callers:
		return retry.Unknown("its context is a caller's", req.Send)
	case req.Bounded() && (req.Hidden || !req.Signalled):
		return retry.Unknown("code out of sight may cancel its context", req.Send)
	case req.CallersClient:
		return retry.Unknown("its client is a caller's", req.Send)
	case req.Guarded:
		return retry.Unknown("a transport out of sight, or a timer, may bound it", req.Send)
	}
	return retry.Yes("its client has no timeout, and its context no deadline", req.Send)
}

// place returns the send, or the call that hands another package of the user's an unbounded context or client.
func place(f *finding.Fault) *engine.Site {
	switch req := f.Request; {
	case req.Send.Home():
		return req.Send
	case !req.Send.Own() || f.Inherited:
		return nil
	case req.Endless.Home() || req.Client.Home():
		return req.Send.Innermost((*engine.Site).Home)
	default:
		return req.Send
	}
}

func message(f *finding.Fault) string {
	client := "its client" + phrase.Away(f, "made", f.Request.Client)
	if f.Request.DefaultClient {
		client = "http.DefaultClient"
	}
	return fmt.Sprintf("%s%s can hang for ever: %s has no timeout, and its context%s no deadline",
		phrase.Of(f), phrase.Away(f, "sent", f.Request.Send), client, phrase.Away(f, "made", f.Request.Endless))
}

// alternative names the bound that suits a stream, where there is a transport to take it.
func alternative(f *finding.Fault) string {
	if f.Op.Transport == known.GRPC {
		return ""
	}
	return ", or the transport a ResponseHeaderTimeout"
}

func cause(f *finding.Fault) string {
	switch req := f.Request; {
	case req.DefaultClient:
		return "http.DefaultClient"
	case req.Client != nil && req.Client.Source.Line > 0:
		return "the client made at " + req.Client.String()
	}
	return "the call at " + f.Request.Send.String()
}
