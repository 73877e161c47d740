package libraries

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/driver/fix"
	"github.com/retrylint/retrylint/internal/driver/lint"
)

var update = flag.Bool("update", false, "write the golden files")

func TestFixes(t *testing.T) {
	module := newModule(t)
	run := func(overlay map[string][]byte) (*lint.Result, error) {
		return analyse(module, "./fixes/...", overlay)
	}
	plan, err := fix.NewPlan(fix.Project{Lint: run, Dir: module.Dir, OwnKit: true})
	require.NoError(t, err)
	require.Empty(t, plan.HeldBack)
	require.True(t, plan.Apply())
	checkWants(t, module, plan.Left)

	for file, source := range plan.Left.Sources {
		if strings.HasSuffix(file, "_test.go") {
			continue
		}
		golden := filepath.Join("testdata", strings.TrimPrefix(file, module.Dir)+".golden")
		if *update {
			require.NoError(t, os.WriteFile(golden, source, 0o644))
		}
		want, err := os.ReadFile(golden)
		require.NoError(t, err)
		assert.Equal(t, string(want), string(source))
	}

	// The fix for stripe-go has been type-checked. To compile that module would take minutes.
	outcome := module.Run("test", "-trimpath", "-timeout=2m", "./fixes/callbacks", "./fixes/clients")
	assert.Zero(t, outcome.Exit, outcome.Stdout+outcome.Stderr)
}
