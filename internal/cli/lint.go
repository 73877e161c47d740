package cli

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/report"
)

// lint reports, fixes or records the findings in the packages that args name.
func (a *app) lint(args []string) error {
	o, err := a.parseOptions(args)
	if err != nil {
		return err
	}
	if o.writeBaseline != "" {
		return a.writeBaseline(o)
	}
	accepted, err := a.acceptance(o)
	if err != nil {
		return err
	}
	if o.fix || o.diff {
		return a.fix(o, accepted)
	}
	result, err := a.do(o.target, nil, func(job *lint.Job) { job.Settings.SkipFixChecks = o.format != "json" })
	if err != nil {
		return err
	}
	return a.report(o, result, accepted, a.again("-fix"))
}

// report prints the findings that are not accepted, and returns the outcome of the run.
func (a *app) report(o *options, result *lint.Result, accepted acceptance, fixCommand string) error {
	fresh, upkeep := accepted.subtract(result)
	r := report.Report{
		Result:     fresh,
		All:        result.Findings,
		Dir:        a.dir,
		Version:    version(),
		Since:      o.since,
		Verbose:    o.verbose,
		FixCommand: fixCommand,
	}
	if !o.fix {
		r.VerboseCommand = a.again("-v")
	}
	if o.baseline == "" && o.since == "" && !o.fix {
		r.BaselineCommand = a.again("-write-baseline", "retrylint-baseline.json")
	}
	out, err := render(o.format, r)
	if err != nil {
		return err
	}
	if _, err := os.Stdout.Write(out); err != nil {
		return err
	}
	upkeep.note(o.baseline)
	a.noteUnmatched(o.target, result)
	return cmp.Or(a.noteGaps(o.target, result), failIf(slices.ContainsFunc(fresh.Findings, lint.Finding.Fails), errFindings))
}

func render(format string, r report.Report) ([]byte, error) {
	switch {
	case format == "json":
		return r.JSON()
	case format == "sarif":
		return r.SARIF()
	case format == "github":
		return r.GitHub(), nil
	case isTerminal(os.Stdout):
		return r.Terminal(wantsColour()), nil
	}
	return r.Text(), nil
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
