package fix

import (
	"github.com/retrylint/retrylint/internal/driver/lint"
)

// Single returns the plan for the fix of one finding of a run, for an editor to carry out.
// It neither lints nor compiles, and so needs only OwnKit and Unsaved of the project.
func Single(project Project, run *lint.Result, f lint.Finding) (*Plan, error) {
	pl := &planner{Project: project}
	return pl.with(&Plan{Left: run}, []fix{fixOf(f)})
}
