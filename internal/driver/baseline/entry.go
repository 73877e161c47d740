package baseline

import (
	"path/filepath"

	"github.com/retrylint/retrylint/internal/driver/lint"
)

// An Entry describes a finding, or one operation that suffers from it, by its code. It holds no
// line number, layout, directory or message, which all change while the fault stays the same.
type Entry struct {
	Package string `json:"package"` // the import path
	File    string `json:"file"`    // the base name
	In      string `json:"in"`      // the enclosing declaration
	Rule    string `json:"rule"`
	// Operation is the write that the entry accepts, such as "POST /v1/charges". Without one, it accepts the whole finding.
	Operation string `json:"operation,omitempty"`
	Code      string `json:"code"`   // the call, or the head of the statement
	Before    string `json:"before"` // a hash of the preceding tokens, to tell twins apart
	After     string `json:"after"`  // and of the following ones
}

// A subject is something in a run that an entry can stand for.
type subject struct {
	Entry
	identity  string          // of the finding, if it has one
	finding   *lint.Finding   // nil for a repeat
	operation *lint.Operation // nil unless it is one
}

func entryAt(pkg, rule string, p lint.Place) Entry {
	return Entry{Package: pkg, File: filepath.Base(p.File), In: p.In, Rule: rule, Code: p.Code, Before: p.Before, After: p.After}
}

func entryOf(f lint.Finding) Entry { return entryAt(f.Package.PkgPath, f.Rule, f.Place) }

func entryOfOperation(op *lint.Operation) Entry {
	e := entryAt(op.Package.PkgPath, op.Rule, op.Place)
	e.Operation = op.Name
	return e
}

// subjectsOf returns the findings of a run, each with its operations, and then the repeats.
func subjectsOf(result *lint.Result) (subjects []*subject) {
	for i := range result.Findings {
		f := &result.Findings[i]
		subjects = append(subjects, &subject{entryOf(*f), f.Identity, f, nil})
		for _, op := range f.Operations {
			subjects = append(subjects, &subject{entryOfOperation(op), f.Identity, f, op})
		}
	}
	for _, op := range result.Strays {
		subjects = append(subjects, &subject{entryOfOperation(op), op.Identity, nil, op})
	}
	for _, r := range result.Repeats {
		subjects = append(subjects, &subject{Entry: entryOf(r.Finding), identity: r.Identity})
	}
	return subjects
}

// Of returns a baseline of a run's findings.
//
// One with operations has an entry for each of them, also for those that others stand for, since they will suffer once
// the others are gone. One that several packages show has an entry for each, as it will stand in another once the first is gone.
func Of(result *lint.Result) (b Baseline) {
	whole := map[string]bool{}
	for _, f := range result.Findings {
		for _, op := range f.Operations {
			b = append(b, entryOfOperation(op))
		}
		if len(f.Operations) == 0 {
			b, whole[f.Identity] = append(b, entryOf(f)), true
		}
	}
	for _, r := range result.Repeats {
		if r.Merged && whole[r.Identity] {
			b = append(b, entryOf(r.Finding))
		}
	}
	return b
}
