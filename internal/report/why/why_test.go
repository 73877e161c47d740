package why_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/report/why"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/testkit/ruletest"
)

var pattern = regexp.MustCompile("`([^`]+)`")

// A comment that starts with the word why holds patterns, which the explanation of its line must match.
func TestExplanations(t *testing.T) {
	run, asked := ruletest.Lint(t, "testdata", settings.Settings{}, analyzers.All(), "./..."), 0
	for _, pkg := range run.Packages {
		for _, file := range pkg.Syntax {
			for i, line := range strings.Split(string(run.Sources[pkg.Fset.File(file.Package).Name()]), "\n") {
				_, comment, _ := strings.Cut(line, "// why ")
				for _, want := range pattern.FindAllStringSubmatch(comment, -1) {
					at, err := why.LineOf(pkg, file, i+1)
					require.NoError(t, err)
					assert.Regexp(t, want[1], why.Explain(run, at), "%s, line %d", pkg.Name, i+1)
					asked++
				}
			}
		}
	}
	assert.NotZero(t, asked)
}
