// Package gopls is what plugin/buildhost compiles into gopls, so that the editor obeys .retrylint.yml.
package gopls

import (
	"errors"
	"fmt"
	"path/filepath"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/driver/outside"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/settings"
)

// Analyzers returns every rule, each obeying the settings file of the package that it is run on,
// and last an analyzer that reports a faulty file. A host must key its cache by [CacheKey].
func Analyzers() []*analysis.Analyzer {
	rules := settings.BindEach(analyzers.All(), func(pass *analysis.Pass) settings.Choice {
		choice, _ := choose(pass) // faultyFile reports it, and no rule runs
		return choice
	})
	return append(rules, faultyFile)
}

// CacheKey spells what the findings in a directory depend on, beyond its package and the imports of that.
func CacheKey(dir string) string { return fmt.Sprintf("%q", outside.Inputs(dir)) }

var faultyFile = &analysis.Analyzer{
	Name: "retrylint",
	Doc:  "report a fault in " + settings.FileName,
	URL:  rule.Docs + "command.md#settings",
	Run: func(pass *analysis.Pass) (any, error) {
		if _, err := choose(pass); err != nil && !errors.Is(err, settings.ErrNoRules) {
			for _, file := range pass.Files {
				pass.ReportRangef(file.Name, "retrylint is off: %v", err)
			}
		}
		return nil, nil
	},
}

func choose(pass *analysis.Pass) (settings.Choice, error) {
	file := ""
	if m := pass.Module; m != nil && m.Path != "" && m.Version == "" && len(pass.Files) > 0 {
		file = settings.Find(filepath.Dir(pass.Fset.File(pass.Files[0].FileStart).Name()))
	}
	return settings.Read(file, analyzers.All(), nil)
}
