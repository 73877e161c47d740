package bodyreuse

import (
	"fmt"

	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/finding/rule"
	"github.com/retrylint/retrylint/internal/model"
)

// Analyzer reports retries that send a body which the first attempt used up.
var Analyzer = rule.New("bodyreuse", doc, rule.Mender{
	Kind: model.BodyReuse, Message: message, Fix: fix,
	Advice: "keep the bytes, or open the source again, and make a new reader for each attempt",
}.Check)

func message(f *model.Fault) string {
	return fmt.Sprintf("%s is retried with a body%s that the first attempt used up, so the retry fails or sends nothing",
		phrase.Of(f), phrase.Away(f, "made", f.Request.Body))
}
