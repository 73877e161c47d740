package keyinloop

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/model"
	"github.com/retrylint/retrylint/internal/phrase"
	"github.com/retrylint/retrylint/internal/rule"
)

// Analyzer reports idempotency keys that change between the attempts of one operation.
var Analyzer = rule.New("keyinloop", doc, check)

func check(pass *analysis.Pass, m *model.Result) (findings []rule.Finding) {
	for f := range m.Of(model.KeyInLoop) {
		finding := rule.Finding{Pos: f.Pos(), Message: message(f), Cause: phrase.Retry(f), Fix: fix(pass, m, f)}
		if finding.Fix == nil {
			finding.Message += "; make the key once, before the first attempt, and pass it in"
		}
		findings = append(findings, finding)
	}
	return findings
}

func message(f *model.Fault) string {
	key := f.Request.Key
	return fmt.Sprintf("%s is sent again%s with a new %s%s, so the server may apply it twice",
		phrase.Of(f), phrase.Away(f, "by the retry", f.Retry.Site), key.Name, phrase.Away(f, "set", key.Set))
}
