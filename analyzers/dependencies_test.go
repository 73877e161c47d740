package analyzers_test

import (
	"fmt"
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
	for file, source := range result.Sources {
		said := map[int][]string{}
		for _, f := range result.Findings {
			if f.Place.File == file {
				said[f.Place.Line] = append(said[f.Place.Line], fmt.Sprintf("%s (%s)", f.Message, f.Rule))
			}
		}
		ruletest.Check(t, file, source, said)
	}
}
