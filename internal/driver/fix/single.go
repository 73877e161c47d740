package fix

import (
	"github.com/retrylint/retrylint/internal/driver/lint"
)

// Single returns the plan for the fix of one finding of a run, for an editor to carry out. It compiles nothing.
// ownKit is as in [Project], and the overlay has the files that the editor holds.
func Single(run *lint.Result, f lint.Finding, ownKit bool) (*Plan, error) {
	pl := &planner{Project: Project{OwnKit: ownKit}}
	return pl.with(&Plan{Left: run}, []fix{fixOf(f)})
}
