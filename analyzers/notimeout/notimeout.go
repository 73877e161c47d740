package notimeout

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/model"
	"github.com/retrylint/retrylint/internal/phrase"
	"github.com/retrylint/retrylint/internal/rule"
)

// Analyzer reports HTTP calls that nothing bounds.
var Analyzer = rule.New("notimeout", doc, check)

func check(pass *analysis.Pass, m *model.Result) (findings []rule.Finding) {
	for f := range m.Of(model.NoTimeout) {
		finding := rule.Finding{Pos: f.Pos(), Message: message(f), Cause: cause(f), Fix: fix(pass, m, f)}
		if finding.Fix == nil {
			finding.Message += "; give the context a deadline, or the transport a ResponseHeaderTimeout"
		}
		findings = append(findings, finding)
	}
	return findings
}

func message(f *model.Fault) string {
	client := "its client" + phrase.Away(f, "made", f.Request.Client)
	if f.Request.DefaultClient {
		client = "http.DefaultClient"
	}
	return fmt.Sprintf("%s%s can hang for ever: %s has no timeout, and its context%s no deadline",
		phrase.Of(f), phrase.Away(f, "sent", f.Request.Send), client, phrase.Away(f, "made", f.Request.Endless))
}

func cause(f *model.Fault) string {
	switch req := f.Request; {
	case req.DefaultClient:
		return "http.DefaultClient"
	case req.Client != nil && req.Client.Source.Line > 0:
		return "the client made at " + req.Client.String()
	}
	return "the call at " + f.Request.Send.String()
}
