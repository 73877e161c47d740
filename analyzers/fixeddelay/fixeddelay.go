package fixeddelay

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/model"
	"github.com/retrylint/retrylint/internal/phrase"
	"github.com/retrylint/retrylint/internal/rule"
)

// Analyzer reports retries whose waits have no jitter.
var Analyzer = rule.New("fixeddelay", doc, check)

func check(_ *analysis.Pass, m *model.Result) (findings []rule.Finding) {
	for f := range m.Of(model.FixedDelay) {
		findings = append(findings, rule.Finding{Pos: f.Pos(), Message: message(f), Cause: phrase.Retry(f)})
	}
	return findings
}

func message(f *model.Fault) string {
	if len(f.Waits) == 0 {
		return fmt.Sprintf("%s is retried%s with no wait, so a server in trouble is hit again at once",
			phrase.Of(f), phrase.Away(f, "by the loop", f.Retry.Site))
	}
	return fmt.Sprintf("%s is retried after a wait%s with no jitter, so clients that fail together come back together",
		phrase.Of(f), phrase.Away(f, "set", f.Waits[0].Set))
}
