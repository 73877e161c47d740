package cli

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/baseline"
	"github.com/retrylint/retrylint/internal/lint"
	"github.com/retrylint/retrylint/internal/output"
)

// lint reports, fixes or records the findings in the packages that args name.
func (a *app) lint(args []string) error {
	o, err := parseOptions(args, a.analyzers)
	if err != nil {
		return err
	}
	if o.writeBaseline != "" {
		return a.writeBaseline(o)
	}
	var accepted baseline.Baseline
	if o.baseline != "" {
		if accepted, err = baseline.Read(o.baseline); err != nil {
			return err
		}
	}
	if o.fix || o.diff {
		return a.fix(o, accepted)
	}
	result, err := a.analyse(o.target, o.enabled(a.analyzers), nil)
	if err != nil {
		return err
	}
	return a.report(o, result, accepted, a.again("-fix"))
}

// report prints the findings that are not accepted, and returns the outcome of the run.
func (a *app) report(o *options, result *lint.Result, accepted baseline.Baseline, fixCommand string) error {
	fresh, stale := subtract(result, accepted)
	report := output.Report{
		Result:     fresh,
		Dir:        a.dir,
		Version:    version(),
		Accepted:   len(result.Findings) - len(fresh.Findings),
		FixCommand: fixCommand,
	}
	if o.baseline == "" && !o.fix {
		report.BaselineCommand = a.again("-write-baseline", "retrylint-baseline.json")
	}
	out, err := render(o.format, report)
	if err != nil {
		return err
	}
	if _, err := os.Stdout.Write(out); err != nil {
		return err
	}
	noteStale(o.baseline, stale)
	return cmp.Or(a.noteGaps(o.target, result), failIf(len(fresh.Findings) > 0, errFindings))
}

func render(format string, report output.Report) ([]byte, error) {
	switch {
	case format == "json":
		return report.JSON()
	case format == "sarif":
		return report.SARIF()
	case format == "github":
		return report.GitHub(), nil
	case isTerminal(os.Stdout):
		return report.Terminal(wantsColour()), nil
	}
	return report.Text(), nil
}

func failIf(failed bool, err error) error {
	if failed {
		return err
	}
	return nil
}

var plainWord = regexp.MustCompile(`^[\w./\\=,:+@-]+$`)

// again spells this invocation with some more flags, for pasting into a shell.
func (a *app) again(flags ...string) string {
	spelled := []string{"retrylint"}
	for _, word := range slices.Concat(flags, a.args) {
		if !plainWord.MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		spelled = append(spelled, word)
	}
	return strings.Join(spelled, " ")
}
