package rule

import (
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/model"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/remedy"
)

// A Mender words and fixes one kind of fault.
type Mender struct {
	Kind    model.Kind
	Message func(*model.Fault) string
	// Cause is that of the [Finding]. If it is nil, the cause is the fault's retry.
	Cause func(*model.Fault) string
	// Spares, if set, reports whether any fix might do harm, even a library's own remedy.
	Spares func(*edit.Builder, *model.Fault) bool
	// Fix returns nil where no edit is safe. It is not asked about a fault that a library has a remedy for.
	Fix func(*edit.Builder, *model.Fault) *analysis.SuggestedFix
	// Advice, if set, ends the message of a finding that has no fix.
	Advice string
}

// Check is a [Check].
func (r Mender) Check(pass *analysis.Pass, m *model.Result) (findings []Finding) {
	cause := r.Cause
	if cause == nil {
		cause = phrase.Retry
	}
	files := edit.Open(pass)
	for f := range m.Of(r.Kind) {
		finding := Finding{Pos: f.Pos(), Message: r.Message(f), Cause: cause(f), Fix: r.fix(files.Builder(f), f)}
		if finding.Fix == nil && r.Advice != "" {
			finding.Message += "; " + r.Advice
		}
		findings = append(findings, finding)
	}
	return findings
}

func (r Mender) fix(b *edit.Builder, f *model.Fault) *analysis.SuggestedFix {
	if b == nil || r.Spares != nil && r.Spares(b, f) {
		return nil
	}
	if own := remedy.Fix(b, f); own != nil {
		return own
	}
	return r.Fix(b, f)
}
