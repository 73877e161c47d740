package finding

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/handler"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/settings"
)

// Revise is the run of [Analyzer] on an edited form of the package that r was found in, at a part of the cost. Functions that
// the edit has not touched keep their summaries and are not surveyed, so the result has only the faults that the others show.
// It leaves out tests, and looks for gates only if there were some.
func (r *Result) Revise(pass *analysis.Pass, edited func(token.Pos) bool) *Result {
	revised := &Result{Path: r.Path, fact: r.fact, settings: settings.Of(pass)}
	revised.record = lower(pass, revised)
	untouched := map[string]bool{}
	for _, fn := range revised.record.Funcs {
		untouched[fn.Name] = !edited(fn.Source.Pos())
	}
	revised.record.Summaries = slices.DeleteFunc(slices.Clone(r.record.Summaries), func(s *retry.Summary) bool { return !untouched[s.Func] })
	retry.Guard(&revised.Skipped, wholePackage(pass), func() {
		prog := newProgram(revised.record, revised.fact, false)
		revised.Uses = retry.Examine(prog, revised.settings, false).Uses
		conclude(prog, revised.Uses, revised)
		if len(r.Gates) > 0 {
			revised.Gates = handler.Examine(prog, revised.settings, false).Gates
			concludeGates(prog, revised.Gates, revised)
		}
	})
	return revised
}
