package retry4xx

import (
	"fmt"

	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/finding/rule"
	"github.com/retrylint/retrylint/internal/model"
)

// Analyzer reports retries of responses that can never succeed.
var Analyzer = rule.New("retry4xx", doc, rule.Mender{
	Kind: model.Retry4xx, Message: message, Fix: fix,
	Advice: "stop on such a status, and report it",
}.Check)

func message(f *model.Fault) string {
	return fmt.Sprintf("%s%s is retried after %s, which no further attempt can mend, so the error comes late and the server is loaded for nothing",
		phrase.Of(f), phrase.Away(f, "sent", f.Request.Send), phrase.Outcomes(f.Op, f.Outcomes))
}
