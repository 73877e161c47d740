package settings_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/level"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

var rules = []*analysis.Analyzer{{Name: "one"}, {Name: "two"}, {Name: "rare"}}

func read(t *testing.T, text string, switches settings.Switches) (settings.Choice, error) {
	p := clitest.NewProject(t, "", "")
	p.Write(settings.FileName, text)
	return settings.Read(p.Path(settings.FileName), rules, switches)
}

func TestEveryKey(t *testing.T) {
	const text = `# ours
enable: [one, rare]
disable: [rare]
exclude:
  - examples/
keys: [X-Once]
idempotent: [/v1/search, shop/api.Client.Find]
strict: true
tests: true
helper: shop/kit
timeout: 1m30s
attempts: 4
fail: warning
levels: {one: note}
baseline: accepted.json
`
	for _, text := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "---\n" + text + "---\n"} {
		choice, err := read(t, text, nil)
		require.NoError(t, err)
		assert.Equal(t, []string{"examples/"}, choice.Exclude.Unmatched())
		assert.FileExists(t, filepath.Join(filepath.Dir(choice.Baseline), settings.FileName), "the baseline is beside the settings")
		assert.Equal(t, settings.Choice{Rules: rules[:1], Fail: level.Warning, Baseline: choice.Baseline, Settings: settings.Settings{
			Strict: true, Tests: true, Helper: "shop/kit", Timeout: 90 * time.Second, Attempts: 4,
			Levels:  map[string]level.Level{"one": level.Note},
			Exclude: choice.Exclude, Keys: []string{"X-Once"}, Idempotent: []string{"/v1/search", "shop/api.Client.Find"},
		}}, choice)
	}
}

func TestRules(t *testing.T) {
	for _, test := range []struct {
		text     string
		switches settings.Switches
		want     string
	}{
		{"", nil, "[one two rare]"},
		{"# nothing yet\n", nil, "[one two rare]"},
		{"enable:\n", nil, "[one two rare]"},
		{"enable: [rare]", nil, "[rare]"},
		{"enable: [all]\ndisable: [one]", nil, "[two rare]"},
		{"", settings.Switches{"rare": true}, "[rare]"},
		{"disable: [one]", settings.Switches{"one": true}, "[one]"},
		{"enable: [all]", settings.Switches{"two": false}, "[one rare]"},
	} {
		choice, err := read(t, test.text, test.switches)
		require.NoError(t, err, test.text)
		assert.Equal(t, test.want, fmt.Sprint(choice.Rules), "%q %v", test.text, test.switches)
	}
}

func TestFaultyFiles(t *testing.T) {
	for text, want := range map[string]string{
		"tests: true\nexlude: [a]":        `.retrylint.yml: line 2: unknown key "exlude"; did you mean "exclude"?`,
		"\ufeff\r\n\r\nStrict: true\r\n":  `line 3: unknown key "Strict"; did you mean "strict"?`,
		"disable:\n  - one\n  - three":    `line 3: disable: unknown rule "three"; the rules are one, two, rare`,
		"strict: true\nstrict: false":     "line 2: strict is set a second time",
		"strict: very":                    "line 1: strict takes true or false",
		"keys: X-Once":                    "line 1: keys takes a list",
		"keys: [X Once]":                  `line 1: keys: "X Once" must be one word`,
		"keys: ['-']":                     "the name of a header or a field",
		"idempotent: [v1/search]":         `line 1: idempotent: "v1/search" is neither a URL path`,
		"idempotent: [POST /v1/search]":   "neither a URL path",
		"idempotent: [https://a.test/v1]": "neither a URL path",
		"idempotent: ['(*Client).Find']":  "nor a function",
		"exclude: [a, *_mock.go]":         "line 1: a pattern that starts with * needs quotes",
		"# - *a\nexclude:\n  - **/gen":    "line 3: a pattern that starts with * needs quotes",
		"exclude:\n  - *mock":             "line 2: a pattern that starts with * needs quotes",
		"timeout: 30":                     `line 1: timeout: it must be a positive duration, such as 30s or 2m, not "30"`,
		"timeout: -1s":                    "positive duration",
		"fail: notes":                     `line 1: fail: unknown level "notes"`,
		"levels: {one: fatal}":            `line 1: levels: unknown level "fatal"`,
		"levels: {three: note}":           `line 1: levels: unknown rule "three"`,
		"levels: [one]":                   "line 1: levels takes a level for each rule",
		"attempts: 0":                     "line 1: attempts: it must be 1 or more",
		"attempts: 2.5":                   "line 1: attempts takes a whole number",
		"helper: a b":                     "line 1: helper: malformed import path",
		"exclude: ['[a']":                 "malformed pattern",
		"exclude: ['!a']":                 "cannot be negated",
		"exclude: [../a]":                 "cannot lead out",
		"- strict":                        "line 1: settings are keys with values",
		"strict: true\n\ttests: true":     "line 2: found a tab",
		"strict: true\n---\ntests: true":  "line 2: a second document",
		"enable: [one]\ndisable: [one]\n": "every rule is turned off",
	} {
		_, err := read(t, text, nil)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestWhatMayBeIdempotent(t *testing.T) {
	_, err := read(t, "idempotent: [/orders/*/quote, '/v1/a:b', Find, Client.Find, api.Client.Find, gopkg.in/a-b.v2/api.Größe]", nil)
	assert.NoError(t, err)
}

func TestAMisnamedFileIsAnError(t *testing.T) {
	p := clitest.NewProject(t, "", "-- .git --\n-- .retrylint.yaml --\n-- both/.retrylint.yaml --\n-- both/.retrylint.yml --\n")
	_, err := settings.Read(settings.Find(p.Dir), rules, nil)
	assert.ErrorContains(t, err, ".retrylint.yaml: rename it to .retrylint.yml")
	assert.Equal(t, p.Path("both/.retrylint.yml"), settings.Find(p.Path("both")))
}

func TestExcludes(t *testing.T) {
	root := filepath.Join(t.TempDir(), "examples")
	files := []string{"a.go", "examples/a.go", "examples/deep/a_gen.go", "examples2/a.go", "pkg/examples/a.go", "../a.go"}
	for pattern, want := range map[string]string{
		"examples":                      "examples/a.go examples/deep/a_gen.go pkg/examples/a.go",
		"examples/":                     "examples/a.go examples/deep/a_gen.go pkg/examples/a.go",
		"/examples":                     "examples/a.go examples/deep/a_gen.go",
		"examples/**":                   "examples/a.go examples/deep/a_gen.go",
		"./examples/...":                "examples/a.go examples/deep/a_gen.go",
		"examples/*.go":                 "examples/a.go",
		"*_gen.go":                      "examples/deep/a_gen.go",
		"**/deep":                       "examples/deep/a_gen.go",
		"a*/":                           "",
		"exam*/":                        "examples/a.go examples/deep/a_gen.go examples2/a.go pkg/examples/a.go",
		"{pkg/examples,examples2}/a.go": "examples2/a.go pkg/examples/a.go",
		"./a.go":                        "a.go",
	} {
		s := settings.Settings{Exclude: settings.NewExclusions(root, []string{pattern})}
		var excluded []string
		for _, file := range files {
			if s.Excludes(filepath.Join(root, file)) {
				excluded = append(excluded, file)
			}
		}
		assert.Equal(t, want, strings.Join(excluded, " "), pattern)
	}
}

func TestFind(t *testing.T) {
	p := clitest.NewProject(t, "", "-- .retrylint.yml --\n-- repo/.git --\n-- repo/.retrylint.yml --\n"+
		"-- repo/a/go.mod --\n-- repo/a/pkg/.retrylint.yml --\n-- repo/b/go.mod --\n-- repo/b/.retrylint.yml --\n-- bare/.git --\n")
	assert.Equal(t, p.Path("repo/.retrylint.yml"), settings.Find(p.Path("repo/a/pkg")), "none counts below a module's root")
	assert.Equal(t, p.Path("repo/b/.retrylint.yml"), settings.Find(p.Path("repo/b")))
	assert.Empty(t, settings.Find(p.Path("bare")), "nor above a repository's")
}
