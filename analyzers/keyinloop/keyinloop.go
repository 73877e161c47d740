package keyinloop

import (
	"fmt"

	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/finding/rule"
	"github.com/retrylint/retrylint/internal/model"
)

// Analyzer reports idempotency keys that change between the attempts of one operation.
var Analyzer = rule.New("keyinloop", doc, rule.Mender{
	Kind: model.KeyInLoop, Message: message, Fix: fix,
	Advice: "make the key once, before the first attempt, and pass it in",
}.Check)

func message(f *model.Fault) string {
	key := f.Request.Key
	return fmt.Sprintf("%s is sent again%s with a new %s%s, so the server may apply it twice",
		phrase.Of(f), phrase.Away(f, "by the retry", f.Retry.Site), key.Name, phrase.Away(f, "set", key.Set))
}
