package analyzers_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/testkit/ruletest"
)

// The module app calls into the module lib, of which the table of libraries knows nothing.
func TestDependencies(t *testing.T) {
	result := ruletest.Lint(t, "../testdata/dependencies/app", settings.Settings{}, analyzers.All(), "./...")
	require.NotEmpty(t, result.Sources)
	said := ruletest.Said(result)
	for file, source := range result.Sources {
		ruletest.Check(t, file, source, said[file])
	}
}
