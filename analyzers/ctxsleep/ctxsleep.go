package ctxsleep

import (
	"fmt"

	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/finding/rule"
	"github.com/retrylint/retrylint/internal/model"
)

// Analyzer reports waits between attempts that ignore the retry's context.
var Analyzer = rule.New("ctxsleep", doc, rule.Mender{
	Kind: model.CtxSleep, Message: message, Fix: fix,
	Advice: "end the wait, and the retry, when the context ends",
}.Check)

func message(f *model.Fault) string {
	return fmt.Sprintf("the wait%s before %s is retried ignores the context, so a cancelled caller stays blocked",
		phrase.Away(f, "made", f.Waits[0].Site), phrase.Of(f))
}
