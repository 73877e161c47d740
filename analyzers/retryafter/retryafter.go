package retryafter

import (
	"fmt"

	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/finding/rule"
	"github.com/retrylint/retrylint/internal/model"
)

// Analyzer reports retries that ignore Retry-After, or obey it without a cap.
var Analyzer = rule.New("retryafter", doc, rule.Mender{
	Kind: model.RetryAfter, Message: message, Fix: fix,
	Advice: "wait for as long as the header asks, up to a limit",
}.Check)

func message(f *model.Fault) string {
	if f.Uncapped {
		return fmt.Sprintf("the retry of %s obeys Retry-After with no cap, so one reply can park the caller for days", phrase.Of(f))
	}
	return fmt.Sprintf("%s is retried after %s without reading Retry-After, so it comes back before the server wants it",
		phrase.Of(f), phrase.Outcomes(f.Op, f.Outcomes))
}
