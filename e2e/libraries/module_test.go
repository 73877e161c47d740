package libraries

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

// newModule returns a scratch copy of the fixture module, whose program is the go command.
func newModule(t *testing.T) *clitest.Project {
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	module := clitest.NewProject(t, "go", "")
	module.Env = []string{"GOPROXY=" + os.Getenv("GOPROXY")}
	require.NoError(t, os.CopyFS(module.Dir, os.DirFS("testdata")))
	module.Replace("go.mod", "../../..", root)
	return module
}

func analyse(module *clitest.Project, pattern string, overlay map[string][]byte) (*lint.Result, error) {
	cfg := load.Config{Dir: module.Dir, Patterns: []string{pattern}, Overlay: overlay}
	return lint.Do(lint.Job{Config: cfg, Settings: settings.Settings{UnsafeFixes: true}, Analyzers: analyzers.All(), Live: true})
}

// checkWants compares the findings in each file with its want comments.
func checkWants(t *testing.T, module *clitest.Project, result *lint.Result) {
	require.Empty(t, result.Problems)
	for _, pkg := range result.Packages {
		assert.False(t, slices.ContainsFunc(pkg.Model.Skipped, func(s finding.Skip) bool { return s.Bug }), "%v", pkg.Model.Skipped)
	}
	require.NotEmpty(t, result.Sources)
	for file, source := range result.Sources {
		var want, got, messages []string
		for i, line := range strings.Split(string(source), "\n") {
			_, rules, _ := strings.Cut(line, "// want ")
			for rule := range strings.FieldsSeq(rules) {
				want = append(want, fmt.Sprintf("%3d %s", i+1, rule))
			}
		}
		for _, f := range result.Findings {
			if f.Place.File == file {
				got = append(got, fmt.Sprintf("%3d %s", f.Place.Line, f.Rule))
				messages = append(messages, fmt.Sprintf("%3d %s", f.Place.Line, f.Message))
			}
		}
		slices.Sort(want)
		slices.Sort(got)
		assert.Equal(t, strings.Join(want, "\n"), strings.Join(got, "\n"), "%s\n%s", strings.TrimPrefix(file, module.Dir), strings.Join(messages, "\n"))
	}
}
