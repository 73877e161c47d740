// Package settings holds the options that all rules share, and brings them to each pass.
package settings

import (
	"flag"
	"reflect"
	"time"

	"golang.org/x/tools/go/analysis"
)

// Settings are the options that all rules share.
type Settings struct {
	Strict bool   // a caller's context is no bound
	Tests  bool   // _test.go files get findings
	Helper string // import path of retrykit in fixes; empty means <module>/internal/retrykit
	Std    bool   // the standard library is analysed, because the user named it

	Keys       []string // further names of idempotency keys
	Idempotent []string // what is safe to repeat: URL paths, which start with a slash, and functions

	Timeout  time.Duration // the bound that fixes give a request; 0 leaves it to them
	Attempts int           // the cap that fixes give a retry; 0 leaves it to them
}

// Register defines the flags that set s.
func (s *Settings) Register(flags *flag.FlagSet) {
	flags.BoolVar(&s.Strict, "strict", s.Strict, "do not count a caller's context as a bound")
	flags.BoolVar(&s.Tests, "tests", s.Tests, "report in _test.go files too")
	flags.StringVar(&s.Helper, "helper", s.Helper, "import `path` of retrykit in fixes (default <module>/internal/retrykit)")
}

// Analyzer gives the default settings as its result. An analyzer that obeys settings requires it.
var Analyzer = &analysis.Analyzer{
	Name:       "retrysettings",
	Doc:        "provide the settings of retrylint",
	Run:        func(*analysis.Pass) (any, error) { return new(Settings), nil },
	ResultType: reflect.TypeFor[*Settings](),
}

// Of returns the settings of a pass whose analyzer requires [Analyzer].
func Of(pass *analysis.Pass) *Settings { return pass.ResultOf[Analyzer].(*Settings) }

// Bind returns copies of analyzers, and of all that they require, which obey s in place of the defaults.
func (s *Settings) Bind(analyzers []*analysis.Analyzer) []*analysis.Analyzer {
	provider := *Analyzer
	provider.Run = func(*analysis.Pass) (any, error) { return s, nil }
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
