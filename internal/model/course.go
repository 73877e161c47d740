package model

import (
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/sim"
)

type (
	// A Course is the way that a retry takes through the code under one outcome.
	Course = sim.Course
	// Sides tells how a condition can come out.
	Sides = sim.Sides
)

// Patience is about how long a retry that had no end should go on once it is given one.
const Patience = 15 * time.Minute

// Success is the outcome that is no failure.
const Success = sim.OK

// Course returns the way that the retry takes under an outcome. Nothing is known of one that was not tried.
func (r *Retry) Course(o Outcome) Course {
	if o == Success {
		return r.success.Course
	}
	if t := r.Trials[o]; t != nil {
		return t.Course
	}
	return Course{}
}

// GoesOn reports whether the cycle may turn again after a success, as one that also pages or polls does.
func (r *Retry) GoesOn() bool { return len(goingOn(r.success)) > 0 }

// HasContext reports whether a wait between the attempts would have to heed a context.
func (r *Retry) HasContext() bool { return slices.ContainsFunc(r.Outcomes, r.hasContext) }

// Spared returns the permanent statuses that a Retry4xx fault is not about: the code has plans for them.
func (f *Fault) Spared() []Outcome {
	return slices.DeleteFunc(slices.Clone(permanent), func(o Outcome) bool { return slices.Contains(f.Outcomes, o) })
}
