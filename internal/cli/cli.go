// Package cli is the retrylint command.
package cli

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"

	"golang.org/x/tools/go/analysis"
)

// Exit statuses.
const (
	exitClean    = 0
	exitFindings = 1
	exitTrouble  = 2
)

// Outcomes that have been printed in full, and only decide the exit status.
var (
	errFindings   = errors.New("there are findings")
	errIncomplete = errors.New("part of the work was not done")
)

// An app is one invocation of the command.
type app struct {
	analyzers []*analysis.Analyzer
	dir       string // the working directory
}

// A subcommand is what the first argument can name. Any other starts a lint.
type subcommand struct {
	name, args, summary string
	run                 func(args []string) error
}

func (a *app) subcommands() []subcommand {
	return []subcommand{
		{"explain", "[rule]", "say why a rule matters, with wrong and right code", a.explain},
		{"map", "[packages]", "list every retry with its worst case; -format is table, json or mermaid", a.drawMap},
		{"init", "", "write the helper that fixes use to internal/retrykit", a.initKit},
		{"version", "", "print the version", a.version},
		{"help", "", "print this help", a.help},
	}
}

// Main runs the command with the given analyzers, and returns its exit status.
func Main(args []string, analyzers []*analysis.Analyzer) int {
	if calledByVet(args) {
		vet(analyzers)
	}
	switch err := run(args, analyzers); {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	case !errors.Is(err, errIncomplete):
		notef("%v", err)
	}
	return exitTrouble
}

func run(args []string, analyzers []*analysis.Analyzer) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	a := &app{analyzers, dir}
	command := a.lint
	if i := slices.IndexFunc(a.subcommands(), func(s subcommand) bool { return len(args) > 0 && s.name == args[0] }); i >= 0 {
		command, args = a.subcommands()[i].run, args[1:]
	}
	if err = command(args); errors.Is(err, flag.ErrHelp) {
		return a.help(nil)
	}
	return err
}

// notef tells the user something on standard error, which leaves standard output to the findings.
func notef(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "retrylint: "+format+"\n", args...)
}
