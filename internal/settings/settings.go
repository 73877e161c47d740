// Package settings holds the options that all rules share.
package settings

import "flag"

// Settings are the options that all rules share.
type Settings struct {
	Strict bool   // a caller's context is no bound
	Tests  bool   // _test.go files get findings
	Helper string // import path of retrykit in fixes; empty means <module>/internal/retrykit
	Std    bool   // the standard library is analysed, because the user named it
	Map    bool   // sound retries are listed and counted too
}

// Current is what the analyzers obey. A host sets it before any of them runs.
var Current Settings

// Register defines the flags that set s.
func (s *Settings) Register(flags *flag.FlagSet) {
	flags.BoolVar(&s.Strict, "strict", s.Strict, "do not count a caller's context as a bound")
	flags.BoolVar(&s.Tests, "tests", s.Tests, "report in _test.go files too")
	flags.StringVar(&s.Helper, "helper", s.Helper, "import `path` of retrykit in fixes (default <module>/internal/retrykit)")
}
