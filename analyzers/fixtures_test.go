package analyzers_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/testkit/ruletest"
)

const fixtures = "../testdata/rules"

// A folder that is named after a rule wants the findings of that rule. Any other, such
// as lookalikes, wants those of all rules, each ending in its rule's name. For one folder:
//
//	go test ./analyzers -run Fixtures/nokey
func TestFixtures(t *testing.T) {
	result := ruletest.Lint(t, fixtures, settings.Settings{}, analyzers.All(), "./...")
	folders := foldersOf(t, result)
	delete(folders, "strict")
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		t.Run(folder, func(t *testing.T) { check(t, result, folder, folders[folder]) })
	}
	for _, a := range analyzers.All() {
		if a.Name != "directive" { // it reads comments alone, and has its own test
			assert.Contains(t, folders, a.Name, "the rule has no fixtures")
		}
	}
}

func TestStrictCountsNoCallersContextAsABound(t *testing.T) {
	result := ruletest.Lint(t, fixtures, settings.Settings{Strict: true}, analyzers.All(), "./strict/...")
	check(t, result, "strict", foldersOf(t, result)["strict"])
}

// foldersOf returns the analysed files by their folder among the fixtures.
func foldersOf(t *testing.T, result *lint.Result) map[string][]string {
	root, err := filepath.Abs(fixtures)
	require.NoError(t, err)
	folders := map[string][]string{}
	for _, file := range slices.Sorted(maps.Keys(result.Sources)) {
		name, err := filepath.Rel(root, file)
		require.NoError(t, err)
		folder, _, _ := strings.Cut(filepath.ToSlash(name), "/")
		folders[folder] = append(folders[folder], file)
	}
	return folders
}

func check(t *testing.T, result *lint.Result, folder string, files []string) {
	require.NotEmpty(t, files)
	ofOneRule := slices.ContainsFunc(result.Analyzers, func(a *analysis.Analyzer) bool { return a.Name == folder })
	for _, file := range files {
		said := map[int][]string{}
		for _, f := range result.Findings {
			switch line := f.Place.Line; {
			case f.Place.File != file:
			case !ofOneRule:
				said[line] = append(said[line], f.Message+" ("+f.Rule+")")
			case f.Rule == folder:
				said[line] = append(said[line], f.Message)
			}
		}
		ruletest.Check(t, file, result.Sources[file], said)
	}
}
