package ctxsleep

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/model"
	"github.com/retrylint/retrylint/internal/phrase"
	"github.com/retrylint/retrylint/internal/rule"
)

// Analyzer reports waits between attempts that ignore the retry's context.
var Analyzer = rule.New("ctxsleep", doc, check)

func check(_ *analysis.Pass, m *model.Result) (findings []rule.Finding) {
	for f := range m.Of(model.CtxSleep) {
		findings = append(findings, rule.Finding{Pos: f.Pos(), Message: message(f), Cause: phrase.Retry(f)})
	}
	return findings
}

func message(f *model.Fault) string {
	return fmt.Sprintf("the wait%s before %s is retried ignores the context, so a cancelled caller stays blocked",
		phrase.Away(f, "made", f.Waits[0].Site), phrase.Of(f))
}
