package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/settings"
)

// A target is the code to analyse, as every analysing subcommand takes it.
type target struct {
	patterns []string
	tags     string
	verbose  bool
}

func (t *target) register(flags *flag.FlagSet) {
	settings.Current.Register(flags)
	flags.StringVar(&t.tags, "tags", "", "build `tags`, separated by commas")
	flags.BoolVar(&t.verbose, "v", false, "name the functions that were too large to analyse")
}

// parse reads flags and patterns, in any order.
func (t *target) parse(flags *flag.FlagSet, args []string) error {
	flags.SetOutput(io.Discard)
	for {
		if err := flags.Parse(args); err != nil {
			return fmt.Errorf("%w; see retrylint help", err)
		}
		if flags.NArg() == 0 {
			break
		}
		t.patterns, args = append(t.patterns, flags.Arg(0)), flags.Args()[1:]
	}
	if len(t.patterns) == 0 {
		t.patterns = []string{"./..."}
	}
	if helper := settings.Current.Helper; helper != "" {
		if err := module.CheckImportPath(helper); err != nil {
			return fmt.Errorf("-helper: %w", err)
		}
	}
	return nil
}

var formats = []string{"text", "json", "sarif", "github"}

// options are the flags of a lint.
type options struct {
	target
	format        string
	json          bool
	fix, diff     bool
	baseline      string
	writeBaseline string
	switches      map[string]bool // the rules that a flag turns on or off
}

func (o *options) register(flags *flag.FlagSet) {
	o.target.register(flags)
	flags.StringVar(&o.format, "format", "text", "output `format`: "+strings.Join(formats, ", "))
	flags.BoolVar(&o.json, "json", false, "the same as -format json")
	flags.BoolVar(&o.fix, "fix", false, "apply the fixes")
	flags.BoolVar(&o.diff, "diff", false, "print the fixes as a patch, and write nothing")
	flags.Func("baseline", "report only the findings that `file` does not hold", fileName(&o.baseline))
	flags.Func("write-baseline", "record the findings in `file`", fileName(&o.writeBaseline))
}

func fileName(name *string) func(string) error {
	return func(value string) error {
		if value == "" || strings.HasPrefix(value, "-") || strings.HasSuffix(value, "...") {
			return errors.New("it needs the name of a file")
		}
		*name = value
		return nil
	}
}

func parseOptions(args []string, analyzers []*analysis.Analyzer) (*options, error) {
	o := &options{switches: map[string]bool{}}
	flags := flag.NewFlagSet("retrylint", flag.ContinueOnError)
	o.register(flags)
	for _, a := range analyzers {
		flags.BoolFunc(a.Name, "", func(value string) (err error) {
			o.switches[a.Name], err = strconv.ParseBool(value)
			return err
		})
	}
	if err := o.parse(flags, args); err != nil {
		return nil, err
	}
	switch {
	case !slices.Contains(formats, o.format):
		return nil, fmt.Errorf("unknown format %q; the formats are %s", o.format, strings.Join(formats, ", "))
	case o.json && o.format != "text" && o.format != "json":
		return nil, fmt.Errorf("-json contradicts -format %s", o.format)
	case o.json:
		o.format = "json"
	}
	switch {
	case o.diff && o.format != "text":
		return nil, fmt.Errorf("-diff prints a patch, so it cannot print %s", o.format)
	case o.writeBaseline != "" && (o.fix || o.diff || o.baseline != "" || o.format != "text"):
		return nil, errors.New("-write-baseline cannot go with -fix, -diff, -baseline or a format")
	}
	return o, nil
}

// enabled selects analyzers as go vet does: those turned on if there are any, else all but those turned off.
func (o *options) enabled(analyzers []*analysis.Analyzer) []*analysis.Analyzer {
	some := slices.ContainsFunc(analyzers, func(a *analysis.Analyzer) bool { return o.switches[a.Name] })
	return slices.DeleteFunc(slices.Clone(analyzers), func(a *analysis.Analyzer) bool {
		on, set := o.switches[a.Name]
		return !on && (set || some)
	})
}
