package cli

import (
	"flag"
	"os"
	"path/filepath"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/retrylint/retrylint/internal/settings"
)

// calledByVet reports whether the arguments are those that go vet and go fix give a tool.
func calledByVet(args []string) bool {
	if len(args) == 0 {
		return false
	}
	last := args[len(args)-1]
	if filepath.Base(last) == "vet.cfg" {
		info, err := os.Stat(last)
		return err == nil && !info.IsDir()
	}
	return len(args) == 1 && (last == "-flags" || last == "-V=full")
}

// vet serves the go command, and exits.
func vet(analyzers []*analysis.Analyzer) {
	collectLess(vetGCPercent)
	s := new(settings.Settings)
	s.Register(flag.CommandLine)
	flag.String("nonce", "", "any new `value` keeps go vet from reusing its cached results")
	unitchecker.Main(s.Bind(analyzers)...)
}
