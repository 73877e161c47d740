package cli

import (
	"flag"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/retrylint/retrylint/internal/report/manual"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/settings"
)

const helpEnding = `
-RULE runs that rule alone, and -RULE=false turns it off. To silence one finding:

  //retrylint:ignore RULE[,RULE] reason

Settings for a whole team go in ` + settings.FileName + `.
The exit status is 0 when clean, 1 on findings at the level of -fail or above, and 2 when the job could not be done.
The same program works as go vet -vettool and go fix -fixtool.
Manual: ` + rule.Docs + "command.md\n"

func (a *app) help(args []string) error {
	if len(args) > 0 {
		if _, ok := a.subcommand(args[0]); !ok {
			return a.explain(args)
		}
	}
	var b strings.Builder
	b.WriteString("retrylint reports unsafe retry code in Go packages, and fixes it.\n\nUsage:\n")
	fmt.Fprintf(&b, "  retrylint %-24s %s\n", "[flags] [packages]", "report findings (the default is ./...)")
	for _, s := range a.subcommands() {
		fmt.Fprintf(&b, "  retrylint %-24s %s\n", s.name+" "+s.args, s.summary)
	}
	b.WriteString("\nFlags:\n")
	flags := flag.NewFlagSet("retrylint", flag.ContinueOnError)
	new(options).register(flags)
	flags.String("C", "", "change to `dir` first")
	flags.VisitAll(func(f *flag.Flag) {
		value, usage := flag.UnquoteUsage(f)
		fmt.Fprintf(&b, "  -%-20s %s\n", f.Name+" "+value, usage)
	})
	return show(b.String() + "\nRules:\n" + a.ruleList() + helpEnding)
}

func (a *app) ruleList() string {
	var b strings.Builder
	for _, r := range a.analyzers {
		fmt.Fprintf(&b, "  %-14s %s\n", r.Name, manual.Summary(r))
	}
	return b.String()
}

func (a *app) explain(args []string) error {
	switch {
	case len(args) == 0:
		return show("Run retrylint explain RULE for one of these:\n" + a.ruleList())
	case len(args) > 1:
		return fmt.Errorf("explain takes one rule, not %d", len(args))
	case isHelpFlag(args[0]):
		return flag.ErrHelp
	}
	for _, r := range a.analyzers {
		if strings.EqualFold(r.Name, args[0]) {
			return show(manual.Text(r) + "\n" + r.URL + "\n")
		}
	}
	return fmt.Errorf("unknown rule %q; the rules are:\n%s", args[0], strings.TrimSuffix(a.ruleList(), "\n"))
}

func (a *app) version(args []string) error {
	if err := noArguments("version", args); err != nil {
		return err
	}
	return show("retrylint " + version() + "\n")
}

// version returns what the go command stamped on the binary: a tag, or a pseudo-version for a commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func noArguments(subcommand string, args []string) error {
	switch {
	case len(args) == 0:
		return nil
	case isHelpFlag(args[0]):
		return flag.ErrHelp
	}
	return fmt.Errorf("%s takes no arguments, but got %q", subcommand, args[0])
}

func isHelpFlag(arg string) bool { return arg == "-h" || arg == "-help" || arg == "--help" }

func show(text string) error {
	_, err := os.Stdout.WriteString(text)
	return err
}
