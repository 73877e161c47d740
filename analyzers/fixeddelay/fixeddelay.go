package fixeddelay

import (
	"fmt"

	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/finding/rule"
	"github.com/retrylint/retrylint/internal/model"
)

// Analyzer reports retries whose waits have no jitter.
var Analyzer = rule.New("fixeddelay", doc, rule.Mender{
	Kind: model.FixedDelay, Message: message, Spares: hurried, Fix: fix,
	Advice: "wait for a random time that grows with each attempt",
}.Check)

func message(f *model.Fault) string {
	if len(f.Waits) == 0 {
		return fmt.Sprintf("%s is retried%s with no wait, so a server in trouble is hit again at once",
			phrase.Of(f), phrase.Away(f, "by the loop", f.Retry.Site))
	}
	return fmt.Sprintf("%s is retried after a wait%s with no jitter, so clients that fail together come back together",
		phrase.Of(f), phrase.Away(f, "set", f.Waits[0].Set))
}
