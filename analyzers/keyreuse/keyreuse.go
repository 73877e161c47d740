package keyreuse

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/finding/rule"
	"github.com/retrylint/retrylint/internal/model"
)

// Analyzer reports different operations that carry one idempotency key.
var Analyzer = rule.New("keyreuse", doc, check)

func check(_ *analysis.Pass, m *model.Result) (findings []rule.Finding) {
	for f := range m.Of(model.KeyReuse) {
		findings = append(findings, rule.Finding{Pos: f.Pos(), Message: message(f), Cause: "the key at " + f.At.String()})
	}
	return findings
}

func message(f *model.Fault) string {
	key := f.Request.Key
	if f.Loop == nil {
		return fmt.Sprintf("%s always has the same %s, so the server drops each later operation as a duplicate; make one key per operation",
			phrase.Of(f), key.Name)
	}
	return fmt.Sprintf("%s has one %s%s for every item of the loop, so the server drops all but the first as duplicates; make one key per item",
		phrase.Of(f), key.Name, phrase.Away(f, "made", key.Drawn))
}
