// Package plugin makes retrylint a module plugin of golangci-lint.
// Importing it registers the linter "retrylint"; it has no other API.
package plugin

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/mod/module"
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/settings"
)

func init() { register.Plugin("retrylint", newLinter) }

// config is linters.settings.custom.retrylint.settings in .golangci.yml.
type config struct {
	Enable  []string `json:"enable"` // empty means all
	Disable []string `json:"disable"`
	Strict  bool     `json:"strict"`
	Tests   bool     `json:"tests"`
	Helper  string   `json:"helper"`
}

// rules returns the analyzers that the configuration turns on.
func (c config) rules() ([]*analysis.Analyzer, error) {
	var names []string
	var on []*analysis.Analyzer
	for _, a := range analyzers.All() {
		names = append(names, a.Name)
		if (len(c.Enable) == 0 || slices.Contains(c.Enable, a.Name)) && !slices.Contains(c.Disable, a.Name) {
			on = append(on, a)
		}
	}
	for _, name := range slices.Concat(c.Enable, c.Disable) {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("unknown rule %q; the rules are %s", name, strings.Join(names, ", "))
		}
	}
	if len(on) == 0 {
		return nil, errors.New("every rule is turned off")
	}
	return on, nil
}

// A linter is the rules that golangci-lint is to run.
type linter []*analysis.Analyzer

func newLinter(raw any) (register.LinterPlugin, error) {
	c, err := register.DecodeSettings[config](raw)
	if err != nil {
		return nil, err
	}
	rules, err := c.rules()
	if err != nil {
		return nil, err
	}
	if c.Helper != "" {
		if err := module.CheckImportPath(c.Helper); err != nil {
			return nil, fmt.Errorf("helper: %w", err)
		}
	}
	s := &settings.Settings{Strict: c.Strict, Tests: c.Tests, Helper: c.Helper}
	return linter(s.Bind(rules)), nil
}

func (l linter) BuildAnalyzers() ([]*analysis.Analyzer, error) { return l, nil }

func (linter) GetLoadMode() string { return register.LoadModeTypesInfo }
