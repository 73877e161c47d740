package unboundedloop

import (
	"fmt"

	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/finding/rule"
	"github.com/retrylint/retrylint/internal/model"
)

// Analyzer reports retries that nothing ends.
var Analyzer = rule.New("unboundedloop", doc, rule.Mender{
	Kind: model.UnboundedLoop, Message: message, Spares: outlastsSlowReplies, Fix: fix,
	Advice: "cap the attempts, and report the last failure",
}.Check)

func message(f *model.Fault) string {
	failure := "it fails"
	if len(f.Outcomes) < len(f.Retry.Outcomes) {
		failure = "it gets " + phrase.Outcomes(f.Op, f.Outcomes)
	}
	return fmt.Sprintf("%s is retried%s for as long as %s, so an outage blocks the caller for ever",
		phrase.Of(f), phrase.Away(f, "by the loop", f.Retry.Site), failure)
}
