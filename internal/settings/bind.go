package settings

import (
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/level"
)

// A Choice is how a package is to be analysed.
type Choice struct {
	Settings
	Rules    []*analysis.Analyzer // those that are on
	Fail     level.Level          // the least level that fails a run
	Baseline string               // the file of accepted findings, or ""
}

// Bind returns copies of analyzers, and of all that they require, which obey s in place of the defaults.
func (s *Settings) Bind(analyzers []*analysis.Analyzer) []*analysis.Analyzer {
	return bind(analyzers, func(*analysis.Pass) (any, error) { return s, nil })
}

// BindEach is like [Settings.Bind], for a host in which settings and rules can differ from one package to the next.
// It asks choose for each pass. A rule that is not chosen does nothing.
func BindEach(analyzers []*analysis.Analyzer, choose func(*analysis.Pass) Choice) []*analysis.Analyzer {
	bound := bind(analyzers, func(pass *analysis.Pass) (any, error) {
		choice := choose(pass)
		return &choice.Settings, nil
	})
	for i, a := range analyzers {
		run := bound[i].Run
		bound[i].Run = func(pass *analysis.Pass) (any, error) {
			switch {
			case named(choose(pass).Rules, a.Name):
				return run(pass)
			case a.ResultType == nil:
				return nil, nil
			}
			return reflect.Zero(a.ResultType).Interface(), nil
		}
	}
	return bound
}

func bind(analyzers []*analysis.Analyzer, provide func(*analysis.Pass) (any, error)) []*analysis.Analyzer {
	provider := *Analyzer
	provider.Run = provide
	return binding{Analyzer: &provider}.copies(analyzers)
}

// A binding maps analyzers to their copies.
type binding map[*analysis.Analyzer]*analysis.Analyzer

func (b binding) copies(analyzers []*analysis.Analyzer) (copies []*analysis.Analyzer) {
	for _, a := range analyzers {
		if b[a] == nil {
			copied := *a
			copied.Requires = b.copies(a.Requires)
			copied.Run = func(pass *analysis.Pass) (any, error) { return a.Run(b.passFor(a, *pass)) }
			b[a] = &copied
		}
		copies = append(copies, b[a])
	}
	return copies
}

// passFor turns the pass of a copy into one for the original.
func (b binding) passFor(a *analysis.Analyzer, pass analysis.Pass) *analysis.Pass {
	results := map[*analysis.Analyzer]any{}
	for _, required := range a.Requires {
		results[required] = pass.ResultOf[b[required]]
	}
	pass.Analyzer, pass.ResultOf = a, results
	return &pass
}
