package cli

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/retrylint/retrylint/internal/driver/baseline"
	"github.com/retrylint/retrylint/internal/driver/lint"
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
	result, err := a.analyse(o.target, o.enabled(a.analyzers), nil)
	if err != nil {
		return err
	}
	if a.noteGaps(o.target, result) != nil {
		return fmt.Errorf("%s is not written, since it would be incomplete", o.writeBaseline)
	}
	updated := old.Update(result)
	if err := updated.Write(o.writeBaseline); err != nil {
		return err
	}
	notef("recorded %s in %s", report.Count(len(result.Findings), "finding"), o.writeBaseline)
	if kept := len(updated) - len(result.Findings); kept > 0 {
		notef("kept %s for files or rules outside this run", report.Count(kept, "entry"))
	}
	return nil
}

// subtract returns a result without the accepted findings, and the entries that are no longer needed.
func subtract(result *lint.Result, accepted baseline.Baseline) (*lint.Result, []baseline.Entry) {
	if len(accepted) == 0 {
		return result, nil
	}
	fresh := *result
	var stale []baseline.Entry
	fresh.Findings, stale = accepted.Compare(result)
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
