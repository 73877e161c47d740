package notimeout

import (
	"fmt"

	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/finding/rule"
	"github.com/retrylint/retrylint/internal/model"
)

// Analyzer reports HTTP calls that nothing bounds.
var Analyzer = rule.New("notimeout", doc, rule.Mender{
	Kind: model.NoTimeout, Message: message, Cause: cause, Spares: waitsOnPurpose, Fix: fix,
	Advice: "give the context a deadline, or the transport a ResponseHeaderTimeout",
}.Check)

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
