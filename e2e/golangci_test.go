//go:build e2e

package e2e

import (
	"encoding/json"
	"go/token"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

// golangci is golangci-lint with the plugin, set up by the .golangci.yml that users copy.
type golangci struct{}

func (golangci) run(s *shop, args ...string) clitest.Outcome {
	flags := []string{"run", "--enable-only=retrylint", "--allow-parallel-runners", "--path-mode=abs", "--show-stats=false"}
	return s.Exec(golangciPath(s.t), slices.Concat(flags, args)...)
}

func (g golangci) findings(s *shop) (findings []finding) {
	out := s.exits(g.run(s, "--output.json.path=stdout"), 0, 1)
	require.Empty(s.t, out.Stderr)
	var report struct {
		Issues []struct {
			Text           string
			Pos            token.Position
			SuggestedFixes []json.RawMessage
		}
	}
	require.NoError(s.t, json.Unmarshal([]byte(out.Stdout), &report), out.Stdout)
	for _, issue := range report.Issues {
		f := s.findingAt(issue.Pos.String())
		f.Rule, f.Message, _ = strings.Cut(issue.Text, ": ")
		f.Fixable = len(issue.SuggestedFixes) > 0
		findings = append(findings, f)
	}
	return findings
}

func (g golangci) fix(s *shop) {
	require.Empty(s.t, s.exits(g.run(s, "--fix"), 0, 1).Stderr, "it only warns of fixes that overlap")
}

func TestGolangciSettings(t *testing.T) {
	const helper = "example.com/shop/platform/retrykit"
	s := newShop(t)
	s.Replace(".golangci.yml", "enable: []", "enable: [notimeout, nokey]")
	s.Replace(".golangci.yml", "disable: []", "disable: [nokey]")
	s.Replace(".golangci.yml", "strict: false", "strict: true")
	s.Replace(".golangci.yml", "tests: false", "tests: true")
	s.Replace(".golangci.yml", `helper: ""`, "helper: "+helper+"\n          unsafe-fixes: true")

	found := golangci{}.findings(s)
	assert.ElementsMatch(t, command{"-notimeout", "-strict", "-tests", "-unsafe-fixes", "-helper", helper}.findings(s), found)
	assert.Subset(t, places(found), []string{"status/strict.go:14 notimeout", "orders/orders_test.go:5 notimeout"})

	golangci{}.fix(s)
	assert.Contains(t, s.Read("status/status.go"), helper)
}

func TestGolangciRefusesAnUnknownSetting(t *testing.T) {
	s := newShop(t)
	s.Replace(".golangci.yml", "strict:", "strikt:")
	assert.Contains(t, s.exits(golangci{}.run(s), 3).Stderr, `unknown field "strikt"`)
}

func TestGolangciObeysNolint(t *testing.T) {
	s := newShop(t)
	s.Replace("orders/orders.go", "// want notimeout", "//nolint:retrylint // a long poll")
	assert.ElementsMatch(t, s.wanted(), places(golangci{}.findings(s)))
}
