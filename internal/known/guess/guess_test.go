package guess_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/known/guess"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/testkit/ruletest"
)

// The package testdata/ID gets the findings that its comments want, and others without the guess.
// For one guess:
//
//	go test ./internal/known/guess -run Needed/throttled-text
func TestEachGuessIsNeeded(t *testing.T) {
	for _, g := range guess.All() {
		t.Run(g.ID, func(t *testing.T) {
			with, sources := lint(t, g.ID)
			require.NotEmpty(t, sources)
			for file, source := range sources {
				ruletest.Check(t, file, source, with[file])
			}

			defer g.SwitchOff()()
			without, _ := lint(t, g.ID)
			assert.NotEqual(t, with, without, "the guess changes no finding")
		})
	}
}

func TestEachGuessIsDescribedOnce(t *testing.T) {
	seen := map[string]bool{}
	for _, g := range guess.All() {
		assert.Regexp(t, `^[a-z0-9]+(-[a-z0-9]+)*$`, g.ID)
		assert.False(t, seen[g.ID], "two guesses have the id %s", g.ID)
		assert.NotEmpty(t, g.Reason, g.ID)
		assert.NotEmpty(t, g.Example, g.ID)
		seen[g.ID] = true
	}
}

// lint returns the findings in a folder of testdata, by file and line, and the source of each file.
func lint(t *testing.T, folder string) (said map[string]map[int][]string, sources map[string][]byte) {
	result := ruletest.Lint(t, "testdata", settings.Settings{}, analyzers.All(), "./"+folder+"/...")
	return ruletest.Said(result), result.Sources
}
