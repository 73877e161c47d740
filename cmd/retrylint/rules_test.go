package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

// The rules on how a retry ends and on servers find their places in ways of their own.
func TestWhyBaselinesAndIgnoreCommentsFollowEachPlace(t *testing.T) {
	for rule, file := range map[string]string{
		"bodyleak": "twice/inner/inner.go", "lostfailure": "shadowed/shadowed.go", "runawaywait": "doubled/doubled.go",
		"keyrace": "shards/shards.go", "keyearly": "states/states.go", "keyctx": "commit/commit.go",
	} {
		t.Run(rule, func(t *testing.T) {
			source, err := os.ReadFile("../../testdata/rules/" + rule + "/" + file)
			require.NoError(t, err)
			before, _, _ := strings.Cut(string(source), "// want ")
			place, only := fmt.Sprintf("a.go:%d", strings.Count(before, "\n")+1), "-"+rule

			p := newProject(t, module)
			p.Write("a.go", string(source))
			assert.Regexp(t, "^"+place+`:.*\(`+rule+`\)\n$`, p.Run(only).Stdout)
			assert.Regexp(t, rule+" +fault .*reported at "+place, p.Run("why", place).Stdout)

			require.Zero(t, p.Run(only, "-write-baseline", "base.json").Exit)
			p.Write("a.go", "\n\n"+string(source))
			assert.Equal(t, clitest.Outcome{}, check(p, only))

			p.Write("a.go", strings.Replace(string(source), "// want ", "//retrylint:ignore "+rule+" it is known that it ", 1))
			assert.Equal(t, clitest.Outcome{}, p.Run(only))
		})
	}
}
