package rule

import (
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/model"
	"github.com/retrylint/retrylint/internal/phrase"
	"github.com/retrylint/retrylint/internal/remedy"
)

// A Mender words and fixes one kind of fault in how a retry waits or stops.
type Mender struct {
	Kind    model.Kind
	Message func(*model.Fault) string
	// Fix returns nil where no edit is safe. It is not asked about a fault that a library has a remedy for.
	Fix func(*edit.Builder, *model.Fault) *analysis.SuggestedFix
	// Advice ends the message of a finding that has no fix.
	Advice string
}

// Check is a [Check].
func (r Mender) Check(pass *analysis.Pass, m *model.Result) (findings []Finding) {
	for f := range m.Of(r.Kind) {
		finding := Finding{Pos: f.Pos(), Message: r.Message(f), Cause: phrase.Retry(f), Fix: remedy.Fix(pass, m, f)}
		if b := edit.New(pass, f); finding.Fix == nil && b != nil {
			finding.Fix = r.Fix(b, f)
		}
		if finding.Fix == nil {
			finding.Message += "; " + r.Advice
		}
		findings = append(findings, finding)
	}
	return findings
}
