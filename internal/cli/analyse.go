package cli

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/cache"
	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/report/printable"
	"github.com/retrylint/retrylint/internal/settings"
)

// choose returns the settings and rules for the code in dir.
func (a *app) choose(t target, dir string) (settings.Choice, error) {
	choice, err := settings.Read(settings.Find(dir), a.analyzers, t.switches)
	choice.Override(t.flags)
	choice.Fail = cmp.Or(t.fail, choice.Fail)
	return choice, err
}

// jobs returns a job for each call of the go command that the target needs, and the modules that it leaves out.
func (a *app) jobs(t target, overlay map[string][]byte) (jobs []lint.Job, leftOut []string, err error) {
	here, err := a.choose(t, a.dir)
	if err != nil {
		return nil, nil, err
	}
	cfg := load.Config{Dir: a.dir, Patterns: t.patterns, Tags: t.tags, Overlay: overlay, Excludes: here.Excludes}
	parts, leftOut, err := load.Split(cfg, t.modules, func(module string) bool { return settings.Find(module) != settings.Find(a.dir) })
	if err != nil {
		return nil, nil, err
	}
	for _, part := range parts {
		choice, err := a.choose(t, part.Dir)
		if err != nil {
			return nil, nil, err
		}
		jobs = append(jobs, lint.Job{Config: part, Settings: choice.Settings, Analyzers: choice.Rules, Fail: choice.Fail})
	}
	return jobs, leftOut, nil
}

// analyse runs the rules on the target, with the files of overlay in place of those on disk.
func (a *app) analyse(t target, overlay map[string][]byte) (*lint.Result, error) {
	return a.do(t, overlay, func(job *lint.Job) { job.Settings.SkipFixChecks = true })
}

// do analyses the target, once adjust has had its say in each job.
func (a *app) do(t target, overlay map[string][]byte, adjust func(*lint.Job)) (*lint.Result, error) {
	p := startProgress()
	defer p.stop()
	stored := cache.Open()
	defer stored.Trim()

	jobs, leftOut, err := a.jobs(t, overlay)
	if err != nil {
		return nil, err
	}
	for i := range jobs {
		jobs[i].Cache, jobs[i].Progress = stored, p.of(i, len(jobs))
		adjust(&jobs[i])
	}
	result, err := lint.Do(jobs...)
	if err != nil {
		return nil, err
	}
	result.LeftOut = leftOut
	return result, nil
}

// noteGaps says what a run did not analyse. It returns errIncomplete unless it was for a limit, or by the user's choice.
func (a *app) noteGaps(t target, result *lint.Result) error {
	for _, skip := range result.Skips {
		if t.verbose || skip.Bug {
			notef("%s: %s", report.Position(a.dir, skip.Position), report.Skip(skip))
		}
	}
	if t.verbose {
		for _, w := range result.Unjudged {
			notef("%s: %s", report.Position(a.dir, w.Position), report.Unjudged(w))
		}
		for _, pkg := range result.TestHelpers {
			notef("%s", report.TestHelper(pkg))
		}
		for _, dir := range result.LeftOut {
			notef("%s", report.LeftOut(a.dir, dir))
		}
		notef("analysed %s", report.Count(len(result.Packages), "package"))
	} else if gaps := report.Gaps(result); gaps != "" {
		notef("%s; -v has the list", gaps)
	}
	for _, p := range result.Problems {
		notef("%s%s", report.Problem(a.dir, p), a.advice(t, p))
	}
	return failIf(!result.Complete(), errIncomplete)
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
