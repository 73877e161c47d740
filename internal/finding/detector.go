package finding

import (
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/handler"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
)

// A Detector is the part of a rule that finds faults. It has one or more of the questions.
type Detector struct {
	Name string

	// Send judges a request that is sent.
	Send func(*retry.Send) Verdict
	// Retry judges a retry.
	Retry func(*retry.Retry) Verdict
	// Series judges an operation that a cycle repeats for other reasons than its failure.
	Series func(*retry.Retry) Verdict
	// Gate judges a server's lookup of a key, by which a duplicate skips some work.
	Gate func(*handler.Gate) Verdict

	// Place returns the site that decides: where one edit would mend the fault. It may
	// be in any of the user's packages. Nil means that the fault is none of the user's business.
	Place func(*Fault) *engine.Site
	// OfPolicy says that the fault is one of a retry's policy, and so the same whatever is retried.
	OfPolicy bool
	// OfPlace says that the fault is one of the code at its place, and so the same whichever retry leads there.
	OfPlace bool
	// OfOperation says that the fault harms each write on its own, so that a finding lists them.
	OfOperation bool
	// Vouches is what Retry judges of a write, if a team should hear when that is unknown: its "key" or its "bound".
	Vouches string
	// Clears, if set, reports whether a caller's use, which does not show a fault, knows enough to show that there is none.
	// The other use is the one that shows it. By default any use with a send or a retry does.
	Clears func(outer, inner *retry.Use) bool
}

// detectors are those of the rules that are linked in. They cannot be passed to [Analyzer]: it must be one
// value for all rules, since hosts tell facts by their analyzer, and each rule is a variable that requires it.
var detectors []*Detector

// Register adds a detector to those that are asked. It is for initializing a package's variables.
func Register(d *Detector) { detectors = append(detectors, d) }

// Detectors returns those that are registered.
func Detectors() []*Detector { return slices.Clone(detectors) }

// DetectorOf returns the detector of a rule, which must be registered.
func DetectorOf(rule string) *Detector {
	return detectors[slices.IndexFunc(detectors, func(d *Detector) bool { return d.Name == rule })]
}

// A Verdict is a rule's answer. Yes means that there is a fault.
type Verdict struct {
	retry.Verdict
	Outcomes []known.Outcome // under which it shows
	Waits    []known.Wait    // between the attempts, under those
	Events   []handler.Event // of a gate's fault: those that are at fault, and last the work
	// Option says that the code leaves the answer to something that its caller picks.
	Option bool
}

// Under judges each outcome that a retry repeats after. There is a fault if there is one under any.
func Under(r *retry.Retry, judge func(known.Outcome, *retry.Trial) retry.Verdict) (all Verdict) {
	rank := map[engine.Answer]int{engine.No: 1, engine.Maybe: 2, engine.Yes: 3}
	for _, o := range r.Outcomes {
		v := judge(o, r.Trials[o])
		if v.Reason != "" && (all.Reason == "" || rank[v.Answer] > rank[all.Answer]) {
			all.Verdict = v
		}
		if v.Answer != engine.Yes {
			continue
		}
		all.Outcomes = append(all.Outcomes, o)
		for _, w := range r.Waits(o) {
			if !slices.ContainsFunc(all.Waits, func(x known.Wait) bool { return x.Site.Same(w.Site) && x.Set.Same(w.Set) }) {
				all.Waits = append(all.Waits, w)
			}
		}
	}
	return all
}

// Beside is the verdict on an outcome that a rule is not about.
var Beside retry.Verdict

// Or returns the verdict or, if the rule was about none of the outcomes, No for a reason.
func (v Verdict) Or(reason string) Verdict {
	if v.Reason == "" {
		v.Verdict = retry.No(reason, nil)
	}
	return v
}

// Ask returns what a detector makes of each thing in a use that it has a question for.
func (d *Detector) Ask(u *retry.Use) (faults []*Fault) {
	add := func(v Verdict, op known.Op, req *known.Request) *Fault {
		faults = append(faults, &Fault{Rule: d.Name, Verdict: v, Use: u, Op: op, Request: req})
		return faults[len(faults)-1]
	}
	if u.Send != nil {
		if d.Send != nil {
			add(d.Send(u.Send), u.Send.Op, u.Send.Request)
		}
		return faults
	}
	if !u.Loop.Library.Answers(d.Name) {
		return nil
	}
	for _, r := range u.Loop.Tried() {
		switch {
		case r.Answer == engine.Yes && d.Retry != nil:
			f := add(d.withEvidence(d.Retry(r), r), r.Op, r.Request)
			if f.Retry, f.Partial = r, r.Gap() != nil; len(f.Outcomes) > 0 {
				f.Request = r.Trials[f.Outcomes[0]].Again()[0].Request
			}
		case r.Answer != engine.Yes && d.Series != nil && r.GoesOn():
			add(d.Series(r), r.Op, r.Request)
		}
	}
	return faults
}

// withEvidence turns a verdict that a retry is sound into an unknown one, unless the trials have shown that.
func (d *Detector) withEvidence(v Verdict, r *retry.Retry) Verdict {
	if v.Answer != engine.No {
		return v
	}
	asksOfRequest := !d.OfPolicy && !d.OfPlace
	switch {
	case r.Gap() != nil:
		v.Answer, v.Reason = engine.Maybe, "as far as it was followed, "+v.Reason
	case asksOfRequest && r.Whole && r.Op.Transport == known.Opaque:
		v.Verdict = retry.Unknown("the call was made to fail as a whole, which does not show that", r.Op.Site)
	}
	return v
}
