package bodyreuse

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/model"
	"github.com/retrylint/retrylint/internal/phrase"
	"github.com/retrylint/retrylint/internal/rule"
)

// Analyzer reports retries that send a body which the first attempt used up.
var Analyzer = rule.New("bodyreuse", doc, check)

func check(pass *analysis.Pass, m *model.Result) (findings []rule.Finding) {
	for f := range m.Of(model.BodyReuse) {
		finding := rule.Finding{Pos: f.Pos(), Message: message(f), Cause: phrase.Retry(f), Fix: fix(pass, m, f)}
		if finding.Fix == nil {
			finding.Message += "; keep the bytes, or open the source again, and make a new reader for each attempt"
		}
		findings = append(findings, finding)
	}
	return findings
}

func message(f *model.Fault) string {
	return fmt.Sprintf("%s is retried with a body%s that the first attempt used up, so the retry fails or sends nothing",
		phrase.Of(f), phrase.Away(f, "made", f.Request.Body))
}
