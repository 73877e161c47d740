package fixtest

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/driver/fix"
	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

const (
	fixtures  = root + "/testdata/fixes"
	commonDir = "_common"
)

// common tells which folder of commonDir the fixtures of a rule build on.
var common = map[string]string{
	"bodyreuse": "writing", "keyinloop": "writing", "nokey": "writing",
	"ctxsleep": "reading", "fixeddelay": "reading", "retry4xx": "reading", "retryafter": "reading", "unboundedloop": "reading",
	"bodyleak": "reading", "lostfailure": "reading", "runawaywait": "reading",
}

var (
	rules  = flag.String("rules", "", "test only these `folders` of testdata/fixes, separated by commas")
	update = flag.Bool("update", false, "write the golden files")
)

func TestFixtures(t *testing.T) {
	t.Parallel()
	module := newModule(t)
	folders, err := os.ReadDir(fixtures)
	require.NoError(t, err)
	for _, folder := range folders {
		if name := folder.Name(); name != commonDir && (*rules == "" || slices.Contains(strings.Split(*rules, ","), name)) {
			copyDir(t, filepath.Join(fixtures, name), module.Path(name))
			addCommon(t, module, name)
		}
	}
	before, plan := applyFixes(t, module)

	for file := range before.Sources {
		name, err := filepath.Rel(module.Dir, file)
		require.NoError(t, err)
		t.Run(name, func(t *testing.T) {
			rule, _, _ := strings.Cut(filepath.ToSlash(name), "/")
			checkGolden(t, filepath.Join(fixtures, name+".golden"), plan.Files[file])
			checkLeft(t, plan.Left, file, rule)
			checkEdits(t, before, plan.Left, file)
			had := countByFunction(before, file)
			for place, n := range countByFunction(plan.Left, file) {
				assert.LessOrEqual(t, n, had[place], "a fix causes %s", place)
			}
		})
	}
	t.Run("behaviour", func(t *testing.T) {
		outcome := runTests(t, module)
		assert.Zero(t, outcome.Exit, outcome.Stdout+outcome.Stderr)
	})
}

// addCommon makes the common files of a rule a part of its package.
func addCommon(t *testing.T, module *clitest.Project, rule string) {
	files, err := filepath.Glob(filepath.Join(fixtures, commonDir, common[rule], "*.go"))
	require.NoError(t, err)
	for _, file := range files {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		module.Write(rule+"/"+filepath.Base(file), strings.Replace(string(source), "package common", "package "+rule, 1))
	}
}

func checkGolden(t *testing.T, golden string, file fix.File) {
	switch {
	case *update && file.New != nil:
		require.NoError(t, os.WriteFile(golden, file.New, 0o644))
	case *update:
		require.NoError(t, os.RemoveAll(golden))
	}
	want, err := os.ReadFile(golden)
	if !errors.Is(err, fs.ErrNotExist) {
		require.NoError(t, err)
	}
	assert.Equal(t, string(want), string(file.New))
}

// checkLeft compares the findings of a rule that have no fix with the lines that say so.
func checkLeft(t *testing.T, left *lint.Result, file, rule string) {
	unseen := map[int]string{}
	for i, line := range strings.Split(string(left.Sources[file]), "\n") {
		if line = strings.TrimSpace(line); strings.HasSuffix(line, "// no fix") {
			unseen[i+1] = line
		}
	}
	for _, f := range findingsIn(left, file) {
		if f.Rule == rule {
			assert.NotEmpty(t, unseen[f.Place.Line], "left on line %d of the fixed file: %s", f.Place.Line, f.Message)
			delete(unseen, f.Place.Line)
		}
	}
	assert.Empty(t, unseen, "lines with no %s finding", rule)
}

func findingsIn(result *lint.Result, file string) []lint.Finding {
	return slices.DeleteFunc(slices.Clone(result.Findings), func(f lint.Finding) bool { return f.Place.File != file })
}

// countByFunction counts the findings in a file by rule and by function.
func countByFunction(result *lint.Result, file string) map[string]int {
	counts := map[string]int{}
	for _, f := range findingsIn(result, file) {
		counts[fmt.Sprintf("%s in %s", f.Rule, cmp.Or(f.Place.In, "the file"))]++
	}
	return counts
}
