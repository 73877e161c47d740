package settings

import (
	"errors"
	"slices"

	"golang.org/x/tools/go/analysis"
)

// The words that stand for several rules in enable.
const (
	allRules     = "all"
	defaultRules = "default"
)

// optIn marks the rules that require it. A mark among the requirements outlasts any copying of an analyzer.
var optIn = &analysis.Analyzer{
	Name: "retryoptin",
	Doc:  "mark a rule of retrylint as off by default",
	Run:  func(*analysis.Pass) (any, error) { return nil, nil },
}

// OffByDefault marks a rule as one that runs only if the user asks for it, and returns it.
func OffByDefault(rule *analysis.Analyzer) *analysis.Analyzer {
	rule.Requires = append(rule.Requires, optIn)
	return rule
}

// OnByDefault reports whether a rule runs unless it is turned off.
func OnByDefault(rule *analysis.Analyzer) bool { return !named(rule.Requires, optIn.Name) }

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
	return slices.Contains(f.Enable, rule.Name) || slices.Contains(f.Enable, allRules) ||
		OnByDefault(rule) && (len(f.Enable) == 0 || slices.Contains(f.Enable, defaultRules))
}
