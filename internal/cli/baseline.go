package cli

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/retrylint/retrylint/internal/driver/baseline"
	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/driver/revision"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/report/printable"
)

// writeBaseline records the findings. It replaces a damaged baseline, but no other kind of file.
func (a *app) writeBaseline(o *options) error {
	old, err := baseline.Read(o.writeBaseline)
	switch {
	case errors.Is(err, baseline.ErrDamaged):
		notef("%v; starting afresh", err)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%w; it is left as it is", err)
	}
	result, err := a.analyse(o.target, nil)
	if err != nil {
		return err
	}
	if a.noteGaps(o.target, result) != nil {
		return fmt.Errorf("%s is not written, since it would be incomplete", o.writeBaseline)
	}
	kept := old.Outside(result)
	if err := append(baseline.Of(result), kept...).Write(o.writeBaseline); err != nil {
		return err
	}
	notef("recorded %s in %s", report.Count(len(result.Findings), "finding"), o.writeBaseline)
	if len(kept) > 0 {
		notef("kept %s for files or rules outside this run", report.Count(len(kept), "entry"))
	}
	return nil
}

// An acceptance is the findings that a run is not to report.
type acceptance struct {
	baseline baseline.Baseline
	past     baseline.Baseline // those of the revision that -since names
}

func (a *app) acceptance(o *options) (accepted acceptance, err error) {
	if o.baseline != "" {
		if accepted.baseline, err = baseline.Read(o.baseline); err != nil {
			return accepted, err
		}
	}
	if o.since != "" {
		accepted.past, err = a.findingsAt(o.since, o.target)
	}
	return accepted, err
}

// findingsAt returns the findings that the target had at a revision, by today's settings.
func (a *app) findingsAt(rev string, t target) (baseline.Baseline, error) {
	overlay, err := revision.Overlay(a.dir, rev)
	if err != nil {
		return nil, fmt.Errorf("-since: %w", err)
	}
	result, err := a.do(t, overlay, func(job *lint.Job) { job.MayBeEmpty = true })
	if err != nil {
		return nil, fmt.Errorf("-since: cannot analyse the code of %s: %w", rev, err)
	}
	for _, p := range result.Problems {
		notef("what was in %s at %s counts as new: %s", printable.Line(p.Package), rev, report.Problem(a.dir, p))
	}
	return baseline.Of(result), nil
}

// subtract returns a result without the accepted findings, and the entries of the baseline that are no longer needed.
func (accepted acceptance) subtract(result *lint.Result) (*lint.Result, []baseline.Entry) {
	held, stale := accepted.baseline.Compare(result)
	had := accepted.past.Had(result)
	fresh := *result
	fresh.Findings = nil
	for i, f := range result.Findings {
		if !held[i] && !had[i] {
			fresh.Findings = append(fresh.Findings, f)
		}
	}
	return &fresh, stale
}

func noteStale(file string, stale []baseline.Entry) {
	if len(stale) == 0 {
		return
	}
	list := ""
	for _, e := range stale {
		list += "\n\t" + printable.Line(fmt.Sprintf("%s/%s: %s: %s (%s)", e.Package, e.File, e.In, e.Code, e.Rule))
	}
	notef("%s has %s, which -write-baseline will drop:%s", file, report.Count(len(stale), "stale entry"), list)
}
