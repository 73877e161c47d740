package finding

import (
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/known"
)

// A Write is one that is retried, as one caller makes it.
type Write struct {
	known.Op
	Doubts []Doubt // none if the rules could judge it
}

// A Doubt is a rule's reason for not judging something of a write.
type Doubt struct {
	Rule   string
	About  string // the rule's [Detector.Vouches]
	Reason string
}

// Writes returns the writes that the package retries, with what is not known of their keys and bounds.
func (r *Result) Writes() (writes []Write) {
	for _, u := range r.Uses {
		if u.Loop == nil {
			continue
		}
		for _, retry := range u.Model().Loop.Retries() {
			if !retry.Request.Writes() || retry.Request.Harmless {
				continue
			}
			w := Write{Op: counterpart(retry.Op, u.Model(), u)}
			for _, d := range detectors {
				if d.Vouches == "" || !retry.Library.Answers(d.Name) {
					continue
				}
				if v := d.Retry(retry); v.Answer == engine.Maybe {
					w.Doubts = append(w.Doubts, Doubt{d.Name, d.Vouches, v.String()})
				}
			}
			writes = append(writes, w)
		}
	}
	return writes
}

// Declared returns the entries of the idempotent setting that name something which the package sends or repeats.
func (r *Result) Declared(entries []string) (matched []string) {
	var ops []known.Op
	for _, u := range r.Uses {
		if u.Loop != nil {
			ops = append(ops, u.Loop.Ops...)
		} else {
			ops = append(ops, u.Send.Op)
		}
	}
	for _, entry := range entries {
		if slices.ContainsFunc(ops, func(op known.Op) bool { return known.Declares(entry, op.Request.URL, op.Site) }) {
			matched = append(matched, entry)
		}
	}
	return matched
}
