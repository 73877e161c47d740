package load

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

func TestAnOlderBuildAsksToBeRebuilt(t *testing.T) {
	actual := builtWith
	t.Cleanup(func() { builtWith = actual })
	project := clitest.NewProject(t, "", "-- go.mod --\nmodule shop\ngo 1.23.4\n-- a.go --\npackage shop\nimport _ \"errors\"\n")
	cfg := Config{Dir: project.Dir, Patterns: []string{"."}}

	builtWith = "go1.22.9"
	_, err := List(cfg)
	assert.ErrorContains(t, err, "module shop needs Go 1.23, but this retrylint was built with Go 1.22; rebuild it")

	builtWith = "go1.23.0"
	g, err := List(cfg)
	require.NoError(t, err, "a later patch release is the same language")
	assert.NoError(t, g.CheckStd(), "a later library that checks will do")
	g.Packages[0].Errors = []packages.Error{{Msg: "method must have no type parameters"}}
	assert.Regexp(t, `^the standard library is that of Go 1\.\d+, but this retrylint was built with Go 1\.23; rebuild it`, g.CheckStd())
}
