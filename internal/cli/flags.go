package cli

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/settings"
)

const failUsage = "the least `level` that fails the run: error, warning or note (the default)"

// options are the flags of a lint.
type options struct {
	target
	formatFlags
	fix, diff     bool
	baseline      string
	writeBaseline string
	since         string
}

func (o *options) register(flags *flag.FlagSet) {
	o.target.register(flags)
	o.formatFlags.register(flags, "text", "json", "sarif", "github")
	flags.BoolVar(&o.fix, "fix", false, "apply the safe fixes")
	flags.BoolVar(&o.diff, "diff", false, "print those fixes as a patch, and write nothing")
	flags.Var(&o.fail, "fail", failUsage)
	flags.Func("baseline", "report only the findings that `file` does not hold; off for none", fileName(&o.baseline))
	flags.Func("write-baseline", "record the findings in `file`", fileName(&o.writeBaseline))
	flags.Func("since", "report only the findings that the git `revision` did not have", func(value string) error {
		if value == "" || strings.HasPrefix(value, "-") || strings.HasSuffix(value, "/...") {
			return errors.New("it needs a git revision")
		}
		o.since = value
		return nil
	})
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

func (a *app) parseOptions(args []string) (*options, error) {
	o := &options{target: target{switches: settings.Switches{}}}
	flags := flag.NewFlagSet("retrylint", flag.ContinueOnError)
	o.register(flags)
	for _, rule := range a.analyzers {
		flags.BoolFunc(rule.Name, "", func(value string) (err error) {
			o.switches[rule.Name], err = strconv.ParseBool(value)
			return err
		})
	}
	if err := o.parse(flags, args); err != nil {
		return nil, err
	}
	if err := o.settle(); err != nil {
		return nil, err
	}
	switch {
	case o.diff && o.format != "text":
		return nil, fmt.Errorf("-diff prints a patch, so it cannot print %s", o.format)
	case o.writeBaseline != "" && (o.fix || o.diff || o.baseline != "" || o.since != "" || o.format != "text"):
		return nil, errors.New("-write-baseline cannot go with -fix, -diff, -baseline, -since or a format")
	}
	choice, err := a.choose(o.target, a.dir)
	o.settings = choice.Settings
	o.baseline = cmp.Or(o.baseline, a.relative(choice.Baseline))
	if o.baseline == "off" {
		o.baseline = ""
	}
	return o, err
}

// formatFlags are -format and its short form -json.
type formatFlags struct {
	format string
	json   bool
	known  []string // the default first
}

func (f *formatFlags) register(flags *flag.FlagSet, known ...string) {
	f.known = known
	flags.StringVar(&f.format, "format", "", "output `format`: "+strings.Join(known, ", "))
	flags.BoolVar(&f.json, "json", false, "the same as -format json")
}

// settle leaves one of the known formats in f.format.
func (f *formatFlags) settle() error {
	switch {
	case f.json && f.format != "" && f.format != "json":
		return fmt.Errorf("-json contradicts -format %s", f.format)
	case f.json:
		f.format = "json"
	case f.format == "":
		f.format = f.known[0]
	case !slices.Contains(f.known, f.format):
		return fmt.Errorf("unknown format %q; the formats are %s", f.format, strings.Join(f.known, ", "))
	}
	return nil
}
