// Package plugin makes retrylint a module plugin of golangci-lint.
// Importing it registers the linter "retrylint"; it has no other API.
package plugin

import (
	"errors"
	"os"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/settings"
)

func init() { register.Plugin("retrylint", newLinter) }

// config is linters.settings.custom.retrylint.settings in .golangci.yml. It takes the place
// of .retrylint.yml, since golangci-lint's cache knows of its own settings and of no others.
type config settings.File

// A linter is the rules that golangci-lint is to run.
type linter []*analysis.Analyzer

func newLinter(raw any) (register.LinterPlugin, error) {
	c, err := register.DecodeSettings[config](raw)
	if err != nil {
		return nil, err
	}
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if c.Baseline != "" {
		return nil, errors.New("baseline: only the retrylint command reads one; golangci-lint has issues.new-from-rev")
	}
	root := configDir(dir, os.Args[1:])
	choice, err := (*settings.File)(&c).Choose(root, analyzers.All(), nil)
	if err != nil {
		return nil, err
	}
	choice.OneFile = true      // golangci-lint would drop a fix's other edits, and make the rest
	choice.Least = choice.Fail // golangci-lint fails on any finding
	return linter(choice.Bind(choice.Rules)), nil
}

func (l linter) BuildAnalyzers() ([]*analysis.Analyzer, error) { return l, nil }

func (linter) GetLoadMode() string { return register.LoadModeTypesInfo }
