package fixtest

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

func TestFixesKeepLineEndsAndAnOldGoLine(t *testing.T) {
	module := newPayments(t)
	module.Replace("go.mod", "go 1.22", "go 1.13")
	module.Write("charge.go", strings.ReplaceAll(module.Read("charge.go"), "\n", "\r\n"))

	before, plan := applyFixes(t, module)
	assert.Empty(t, plan.Left.Findings)
	require.NotEmpty(t, before.Findings)
	for _, f := range before.Findings {
		for _, edit := range f.Fix.Edits {
			assert.Equal(t, strings.Count(edit.New, "\n"), strings.Count(edit.New, "\r\n"), "%s writes %q", f.Rule, edit.New)
		}
	}
	checkEdits(t, before, plan.Left, module.Path("charge.go"))
}

// newPayments returns a scratch copy of the example, or skips the test.
func newPayments(t *testing.T) *clitest.Project {
	if *rules != "" {
		t.Skip("only some fixtures were asked for")
	}
	module := clitest.NewProject(t, "go", "")
	copyDir(t, filepath.Join(root, "examples/payments"), module.Dir)
	return module
}
