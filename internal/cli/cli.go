// Package cli is the retrylint command.
package cli

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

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
	args      []string // as they were given
	dir       string   // the working directory
}

// A subcommand is what the first argument can name. Any other starts a lint.
type subcommand struct {
	name, args, summary string
	run                 func(args []string) error
}

func (a *app) subcommands() []subcommand {
	return []subcommand{
		{"explain", "[rule]", "say why a rule matters, with wrong and right code", a.explain},
		{"why", "FILE:LINE [packages]", "explain the verdict on the loop or call there", a.why},
		{"gopls", "[arguments]", "run your gopls for an editor, with findings and quick fixes added", a.gopls},
		{"map", "[packages]", "list every retry with its worst case; -value NAME=N sets a setting; -format is table, json or mermaid", a.drawMap},
		{"init", "[retrytest]", "write the helper that fixes use, or its test server, to internal/retrykit", a.initKit},
		{"version", "", "print the version", a.version},
		{"help", "", "print this help", a.help},
	}
}

// subcommand returns the one that a word names. Other tools spell version as a flag, so that works too.
func (a *app) subcommand(word string) (subcommand, bool) {
	if word == "-version" || word == "--version" {
		word = "version"
	}
	for _, s := range a.subcommands() {
		if s.name == word {
			return s, true
		}
	}
	return subcommand{}, false
}

// Main runs the command with the given analyzers, and returns its exit status.
func Main(args []string, analyzers []*analysis.Analyzer) int {
	if calledAsGopls() {
		args = append([]string{"gopls"}, args...)
	}
	command := run
	switch {
	case len(args) > 0 && args[0] == "gopls": // it runs for days, so the collector keeps its usual pace
	case calledByVet(args):
		command = vet
		paceCollector()
	default:
		paceCollector()
	}
	var status goplsStatus
	switch err := command(args, analyzers); {
	case err == nil:
		return exitClean
	case errors.As(err, &status):
		return status.ExitCode()
	case errors.Is(err, errFindings):
		return exitFindings
	case !errors.Is(err, errIncomplete):
		notef("%v", err)
	}
	return exitTrouble
}

func run(given []string, analyzers []*analysis.Analyzer) error {
	args, err := changeDir(given)
	if err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	a := &app{analyzers, given, dir}
	command := a.lint
	if len(args) > 0 {
		if s, ok := a.subcommand(args[0]); ok {
			command, args = s.run, args[1:]
		}
	}
	if err = command(args); errors.Is(err, flag.ErrHelp) {
		return a.help(nil)
	}
	return err
}

// changeDir obeys -C, which goes with every subcommand, and returns the other arguments.
func changeDir(args []string) ([]string, error) {
	for i, arg := range args {
		if strings.HasPrefix(arg, "--") {
			arg = arg[1:] // as package flag allows
		}
		dir, joined := strings.CutPrefix(arg, "-C=")
		switch {
		case joined:
			return slices.Concat(args[:i], args[i+1:]), os.Chdir(dir)
		case arg == "-C" && i+1 < len(args):
			return slices.Concat(args[:i], args[i+2:]), os.Chdir(args[i+1])
		case arg == "-C":
			return nil, errors.New("-C needs the name of a directory")
		}
	}
	return args, nil
}

// notef tells the user something on standard error, which leaves standard output to the findings.
func notef(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "retrylint: "+format+"\n", args...)
}
