package settings

import (
	"errors"
	"slices"

	"golang.org/x/tools/go/analysis"
)

// allRules stands for every rule in enable.
const allRules = "all"

func named(analyzers []*analysis.Analyzer, name string) bool {
	return slices.ContainsFunc(analyzers, func(a *analysis.Analyzer) bool { return a.Name == name })
}

// ErrNoRules is the error for a choice that leaves nothing to do.
var ErrNoRules = errors.New("every rule is turned off")

// Switches are the rules that flags turn on or off, by name.
type Switches map[string]bool

// rules selects among all rules. Switches work as in go vet: if any is on, only those run, whatever the file says.
func (f *File) rules(all []*analysis.Analyzer, switches Switches) ([]*analysis.Analyzer, error) {
	some := slices.ContainsFunc(all, func(a *analysis.Analyzer) bool { return switches[a.Name] })
	rules := slices.DeleteFunc(slices.Clone(all), func(a *analysis.Analyzer) bool {
		if on, set := switches[a.Name]; set || some {
			return !on
		}
		return !f.enables(a) || slices.Contains(f.Disable, a.Name)
	})
	if len(rules) == 0 {
		return nil, ErrNoRules
	}
	return rules, nil
}

func (f *File) enables(rule *analysis.Analyzer) bool {
	return len(f.Enable) == 0 || slices.Contains(f.Enable, rule.Name) || slices.Contains(f.Enable, allRules)
}
