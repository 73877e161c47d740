package manual_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/report/manual"
)

var update = flag.Bool("update", false, "write docs/rules anew")

func TestRulePagesAreCurrent(t *testing.T) {
	const dir = "../../../docs/rules"
	var want []string
	for _, a := range analyzers.All() {
		page := filepath.Join(dir, a.Name+".md")
		text := "<!-- Generated from analyzers/" + a.Name + "/doc.go by go generate ./internal/report/manual. DO NOT EDIT. -->\n\n" + manual.Markdown(a)
		if *update {
			require.NoError(t, os.WriteFile(page, []byte(text), 0o644))
		}
		got, err := os.ReadFile(page)
		require.NoError(t, err, "run go generate ./internal/report/manual")
		assert.Equal(t, text, strings.ReplaceAll(string(got), "\r\n", "\n"), "run go generate ./internal/report/manual")
		want = append(want, page)
	}
	pages, err := filepath.Glob(filepath.Join(dir, "*"))
	require.NoError(t, err)
	assert.ElementsMatch(t, want, pages)
}

func TestEveryRuleIsExplained(t *testing.T) {
	for _, a := range analyzers.All() {
		assert.True(t, strings.HasPrefix(a.Doc, "reports "), a.Name)
		assert.NotEmpty(t, manual.Why(a), a.Name)
		for _, heading := range []string{"Why it matters", "Wrong", "Right", "When to ignore it"} {
			assert.Contains(t, manual.Markdown(a), "\n## "+heading+"\n", a.Name)
		}
	}
}
