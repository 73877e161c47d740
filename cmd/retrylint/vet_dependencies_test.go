package main

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

// Under go vet the program writes the facts of dependencies itself, in a private
// encoding of x/tools. This test fails if unitchecker can no longer read them.
func TestVetKnowsOfDependenciesWhatTheCommandKnows(t *testing.T) {
	app := newProject(t, "")
	var err error
	app.Dir, err = filepath.Abs("../../testdata/dependencies/app")
	require.NoError(t, err)

	finding := regexp.MustCompile(`\w+\.go:\d+:\d+: .*`)
	findings := func(o clitest.Outcome) []string { return finding.FindAllString(o.Stdout+o.Stderr, -1) }
	byCommand := findings(app.Run("./..."))
	require.NotEmpty(t, byCommand)
	assert.ElementsMatch(t, byCommand, findings(app.Exec("go", "vet", "-vettool="+binary, "./...")))
}
