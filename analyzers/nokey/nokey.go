package nokey

import (
	"fmt"

	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/finding/rule"
	"github.com/retrylint/retrylint/internal/model"
)

// Analyzer reports writes that are retried without an idempotency key.
var Analyzer = rule.New("nokey", doc, rule.Mender{Kind: model.NoKey, Message: message, Fix: fix}.Check)

func message(f *model.Fault) string {
	return fmt.Sprintf("%s is sent again%s after %s with no idempotency key, so the server may apply it twice; send one key on every attempt, which the server must honour",
		phrase.Of(f), phrase.Away(f, "by the retry", f.Retry.Site), phrase.Outcomes(f.Op, f.Outcomes))
}
