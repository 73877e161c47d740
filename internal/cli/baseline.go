package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/retrylint/retrylint/internal/driver/baseline"
	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/driver/revision"
	"github.com/retrylint/retrylint/internal/finding/phrase"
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
	a.noteUnmatched(o.target, result)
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
	past, err := revision.Open(a.dir, rev)
	if err != nil {
		return nil, fmt.Errorf("-since: %w", err)
	}
	result, err := a.do(t, past.Overlay, func(job *lint.Job) { job.MayBeEmpty, job.Unvendored = true, past.Unvendored(job.Dir) })
	if err != nil {
		return nil, fmt.Errorf("-since: cannot analyse the code of %s: %w", rev, err)
	}
	for _, p := range result.Problems {
		notef("what was in %s at %s counts as new: %s", printable.Line(p.Package), rev, report.Problem(a.dir, p))
	}
	return baseline.Of(result), nil
}

// subtract returns a result without what is accepted, and what there is to say about the baseline.
func (accepted acceptance) subtract(result *lint.Result) (*lint.Result, upkeep) {
	held, stale := baseline.Accept(result, accepted.baseline, accepted.past)
	fresh := *result
	fresh.Findings = held.Rest(result)
	return &fresh, upkeep{stale, held.Blankets(result)}
}

// upkeep is what writing a baseline anew would change.
type upkeep struct {
	stale    []baseline.Entry
	blankets int // findings that it accepts for any caller
}

func (u upkeep) note(file string) {
	if u.blankets > 0 && file != "" {
		notef("%s accepts %s for all callers, so a new write would pass; -write-baseline will record the writes one by one",
			file, report.Count(u.blankets, "finding"))
	}
	if len(u.stale) == 0 {
		return
	}
	var list strings.Builder
	for _, e := range u.stale {
		code := private.ReplaceAllString(phrase.Redact(e.Code), "$1$2*")
		list.WriteString("\n\t" + printable.Line(fmt.Sprintf("%s/%s: %s: %s (%s)", e.Package, e.File, e.In, code, e.Rule)))
	}
	notef("%s has %s, which -write-baseline will drop:%s", file, report.Count(len(u.stale), "stale entry"), list.String())
}

// private matches the query and the user of a URL in a string literal, which may hold secrets.
var private = regexp.MustCompile(`(\?)[^"\x60]+|(://)[^/"\x60]+@`)
