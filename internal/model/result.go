package model

import (
	"go/token"
	"iter"

	"github.com/retrylint/retrylint/internal/sim"
)

// The machine's words for what it has seen.
type (
	// A Site is an instruction, together with the calls that led to it.
	Site = sim.Site
	// A Request is what an operation sends.
	Request = sim.Request
	// An Outcome is how an operation ends.
	Outcome = sim.Outcome
	// A Wait is a pause between two attempts.
	Wait = sim.Wait
)

// Result is the model of one package.
type Result struct {
	Path    string
	Faults  []*Fault
	Retries []*Retry // if settings ask for the map: each as the outermost caller that was surveyed sees it
	Skipped []Skip
}

// A Skip is a function whose analysis was given up.
type Skip struct {
	Pos    token.Pos
	Func   string
	Reason string
	Bug    bool // it is retrylint's own fault, and no work limit
}

// A Kind is a kind of fault. Each has its rule.
type Kind uint8

// The kinds of fault.
const (
	NoTimeout Kind = iota
	NoKey
	KeyInLoop
	FixedDelay
	UnboundedLoop
	Retry4xx
	BodyReuse
	KeyReuse
	NestedRetry
	RetryAfter
	CtxSleep
	TimeBudget
)

// A Fault is something wrong that the code shows.
type Fault struct {
	Kind     Kind
	At       *Site // where it is reported, in the package being analysed
	Op       sim.Op
	Request  *Request
	Retry    *Retry    // nil for NoTimeout and KeyReuse
	Outcomes []Outcome // under which it shows
	Waits    []Wait    // FixedDelay, CtxSleep and RetryAfter: those between the attempts

	Fit      float64      // UnboundedLoop: how many attempts take as long as Patience; 0 if that is not known
	Loop     *Site        // KeyReuse: the loop over items, unless the key is a constant
	Tally    sim.Tally    // NestedRetry
	Uncapped bool         // RetryAfter: the header is obeyed, with no cap
	Attempt  sim.Deadline // TimeBudget: the limit on one attempt
	Overall  float64      // TimeBudget: the limit on all of them, in nanoseconds
}

// Pos returns where the fault is reported.
func (f *Fault) Pos() token.Pos { return f.At.Source.Pos() }

// Of yields the faults of one kind.
func (r *Result) Of(kind Kind) iter.Seq[*Fault] {
	return func(yield func(*Fault) bool) {
		for _, f := range r.Faults {
			if f.Kind == kind && !yield(f) {
				return
			}
		}
	}
}

// PosOf returns the position of a site in the package being analysed, and NoPos for any other.
// That of a call is its opening parenthesis; that of a loop is its for keyword or its label.
func (r *Result) PosOf(s *Site) token.Pos {
	if s == nil || s.Package() != r.Path {
		return token.NoPos
	}
	return s.Source.Pos()
}
