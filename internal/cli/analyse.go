package cli

import (
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/report/printable"
)

// The heap may grow further between collections than by Go's default: most of what loading
// allocates stays alive, so early collections free little. Under go vet it holds one package only.
const (
	gcPercent    = 175
	vetGCPercent = 600
)

func collectLess(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}

// analyse runs analyzers on the target, with the files of overlay in place of those on disk.
func (a *app) analyse(t target, analyzers []*analysis.Analyzer, overlay map[string][]byte) (*lint.Result, error) {
	collectLess(gcPercent)
	p := startProgress()
	defer p.stop()
	cfg := load.Config{Dir: a.dir, Patterns: t.patterns, Tags: t.tags, Tests: t.settings.Tests, Overlay: overlay}
	return lint.Run(cfg, t.settings, analyzers, p.update)
}

// noteGaps names what a run did not analyse. It returns errIncomplete unless a work limit is the only cause.
func (a *app) noteGaps(t target, result *lint.Result) error {
	incomplete := len(result.Problems) > 0
	for _, pkg := range result.Packages {
		for _, skip := range pkg.Model.Skipped {
			if incomplete = incomplete || skip.Bug; t.verbose || skip.Bug {
				notef("%s: skipped %s: %s", report.Position(a.dir, pkg.Fset.Position(skip.Pos)), skip.Func, skip.Reason)
			}
		}
	}
	if t.verbose {
		notef("analysed %s", report.Count(len(result.Packages), "package"))
	}
	for _, p := range result.Problems {
		notef("%s%s", report.Problem(a.dir, p), a.advice(t, p))
	}
	if incomplete {
		return errIncomplete
	}
	return nil
}

// advice says what may have been meant by an argument that the go command took for a standard package.
func (a *app) advice(t target, p load.Problem) string {
	pkg := p.Package
	notInStd := func(e packages.Error) bool { return strings.Contains(e.Msg, pkg+" is not in std") }
	if !slices.Contains(t.patterns, pkg) || !slices.ContainsFunc(p.Errors, notInStd) {
		return ""
	}
	if _, ok := a.subcommand(pkg); ok {
		return "\n\ta subcommand must be the first argument"
	}
	if info, err := os.Stat(pkg); err == nil && info.IsDir() {
		return "\n\tfor the directory, write ./" + printable.Line(pkg)
	}
	return "\n\tit is no subcommand either; see retrylint help"
}
