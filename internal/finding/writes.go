package finding

import (
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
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
		for _, tried := range u.Model().Loop.Retries() {
			if tried.Request.Writes() {
				writes = append(writes, Write{counterpart(tried.Op, u.Model(), u), Doubts(tried)})
			}
		}
	}
	return writes
}

// Doubts returns what the rules cannot judge of a retry, if it is of a write that is not known to be safe to repeat.
func Doubts(r *retry.Retry) (doubts []Doubt) {
	if !r.Request.Writes() || r.Request.Harmless {
		return nil
	}
	for _, d := range detectors {
		if d.Vouches == "" || !r.Library.Answers(d.Name) {
			continue
		}
		if v := d.Retry(r); v.Answer == engine.Maybe {
			doubts = append(doubts, Doubt{d.Name, d.Vouches, v.String()})
		}
	}
	return doubts
}

// String says what is unknown, and why.
func (d Doubt) String() string { return "its " + d.About + " is unknown: " + d.Reason }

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
