package finding

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/handler"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
)

// A Fault is something wrong that the code shows.
type Fault struct {
	Rule string
	Verdict
	Use     *retry.Use    // that shows it; nil for a gate's
	Gate    *handler.Gate // nil unless it is a gate's
	Op      known.Op
	Request *known.Request
	Retry   *retry.Retry // nil unless it is a retry's
	Partial bool         // the verdict had to do without some code

	// Inherited says that a use further in shows a fault of the same rule.
	Inherited bool
	// At is where it is reported, in the package being analysed.
	At *engine.Site
	// Identity is the same for faults with one cause, in any package: it holds the rule, the cycle and the site that decides.
	Identity string
}

// Pos returns where the fault is reported.
func (f *Fault) Pos() token.Pos { return f.At.Source.Pos() }

// Endless reports whether nothing ends the fault's retry, under some outcome that shows the fault.
func (f *Fault) Endless() bool {
	return slices.ContainsFunc(f.Outcomes, func(o known.Outcome) bool { return f.Retry.Trials[o].Endless })
}

// Spared returns the permanent failures that a fault is not about: the code has plans for them.
func (f *Fault) Spared() []known.Outcome {
	return slices.DeleteFunc(slices.Clone(f.Op.Transport.Failures), func(o known.Outcome) bool {
		return o.Class != known.Permanent || slices.Contains(f.Outcomes, o)
	})
}

func lastOwn(s *engine.Site) *engine.Site { return s.Innermost((*engine.Site).Own) }

// AtCycle is the place of a fault in a retry's policy: where a library's policy is made, or
// where a dependency's retry is called, or else at the user's own loop or call of itself.
func AtCycle(f *Fault) *engine.Site {
	switch r := f.Retry; {
	case r.Library != nil && r.Chosen.Own():
		return r.Chosen
	case r.Library != nil || !r.Site.Own():
		return lastOwn(r.Site)
	case len(r.Recursions) > 0:
		return r.Site.Toward(r.Recursions[0])[0]
	default:
		return r.Site
	}
}

// AtWait is AtCycle, but prefers the call by which the user's own cycle waits.
func AtWait(f *Fault) *engine.Site {
	if r := f.Retry; r.Library == nil && r.Site.Own() && len(f.Waits) > 0 {
		if call := r.Site.Toward(f.Waits[0].Site)[0]; call.Source.Line > 0 {
			return call
		}
	}
	return AtCycle(f)
}

// AtAttempt is the place of a fault in what is retried: the call of the
// operation in the function that holds the cycle, or in the one that passes the callback.
func AtAttempt(f *Fault) *engine.Site {
	r := f.Retry
	if call := r.Callback(); call != nil {
		if call.Own() && call.Func.IsLiteral() {
			return call
		}
		if r.Library == nil && r.Site.Caller != nil {
			return lastOwn(r.Site.Caller)
		}
	}
	return lastOwn(r.Calls()[0])
}

// AtClassifier is the place of a fault in which failures are retried. If a library's client or transport
// decides that for all its requests, the place is where the client was set up. Otherwise it is AtAttempt.
func AtClassifier(f *Fault) *engine.Site {
	if r := f.Retry; r.Classified != nil && !r.Library.Callback && r.Callback() == nil {
		return r.Classified
	}
	return AtAttempt(f)
}
