package known_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/testkit/ruletest"
)

// What is known of requests shows in the findings of all rules on the packages in testdata. For one of them:
//
//	go test ./internal/known -run Fixtures/reads
func TestFixtures(t *testing.T) {
	result := ruletest.Lint(t, "testdata", settings.Settings{}, analyzers.All(), "./...")
	require.NotEmpty(t, result.Sources)
	said := ruletest.Said(result)
	for file, source := range result.Sources {
		t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) { ruletest.Check(t, file, source, said[file]) })
	}
}
