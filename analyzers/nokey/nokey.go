package nokey

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/model"
	"github.com/retrylint/retrylint/internal/phrase"
	"github.com/retrylint/retrylint/internal/rule"
)

// Analyzer reports writes that are retried without an idempotency key.
var Analyzer = rule.New("nokey", doc, check)

func check(pass *analysis.Pass, m *model.Result) (findings []rule.Finding) {
	for f := range m.Of(model.NoKey) {
		findings = append(findings, rule.Finding{Pos: f.Pos(), Message: message(f), Cause: phrase.Retry(f), Fix: fix(pass, m, f)})
	}
	return findings
}

func message(f *model.Fault) string {
	return fmt.Sprintf("%s is sent again%s after %s with no idempotency key, so the server may apply it twice; send one key on every attempt, which the server must honour",
		phrase.Of(f), phrase.Away(f, "by the retry", f.Retry.Site), phrase.Outcomes(f.Op, f.Outcomes))
}
