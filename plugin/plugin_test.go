package plugin

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/golangci/plugin-module-register/register"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/analyzers/nokey"
	"github.com/retrylint/retrylint/analyzers/notimeout"
	"github.com/retrylint/retrylint/internal/settings"
)

// load returns the analyzers that the registered plugin offers, given its settings as JSON.
func load(t *testing.T, config string) ([]*analysis.Analyzer, error) {
	newPlugin, err := register.GetPlugin("retrylint")
	require.NoError(t, err)
	linter, err := newPlugin(json.RawMessage(config))
	if err != nil {
		return nil, err
	}
	return linter.BuildAnalyzers()
}

func TestRules(t *testing.T) {
	for config, want := range map[string][]*analysis.Analyzer{
		`null`:                               analyzers.All(),
		`{"enable": []}`:                     analyzers.All(),
		`{"disable": ["notimeout"]}`:         analyzers.All()[1:],
		`{"enable": ["nokey", "notimeout"]}`: {notimeout.Analyzer, nokey.Analyzer},
		`{"enable": ["nokey", "notimeout"], "disable": ["nokey"]}`: {notimeout.Analyzer},
	} {
		rules, err := load(t, config)
		require.NoError(t, err, config)
		assert.Equal(t, fmt.Sprint(want), fmt.Sprint(rules), config)
	}
}

func TestSettingsReachTheAnalyzers(t *testing.T) {
	rules, err := load(t, `{"strict": true, "tests": true, "helper": "example.com/kit"}`)
	require.NoError(t, err)
	got, err := rules[0].Requires[0].Run(nil)
	require.NoError(t, err)
	assert.Equal(t, &settings.Settings{Strict: true, Tests: true, Helper: "example.com/kit", OneFile: true}, got)
}

func TestBadSettings(t *testing.T) {
	for config, want := range map[string]string{
		`{"strikt": true}`:                            `unknown field "strikt"`,
		`{"strict": "very"}`:                          `config.strict`,
		`{"enable": ["nokeys"]}`:                      `unknown rule "nokeys"; the rules are notimeout, nokey,`,
		`{"disable": [""]}`:                           `unknown rule ""`,
		`{"helper": "a b"}`:                           `helper: malformed import path "a b"`,
		`{"enable": ["nokey"], "disable": ["nokey"]}`: `every rule is turned off`,
	} {
		_, err := load(t, config)
		assert.ErrorContains(t, err, want, config)
	}
}
