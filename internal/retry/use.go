package retry

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// A Use is a send or a cycle in one call context: as the survey of one function came by it.
type Use struct {
	Entry *engine.Code
	Site  *engine.Site
	Send  *Send // or else
	Loop  *Loop

	// Like is an earlier use of the cycle whose trials answer for this one too, if there is one.
	Like *Use
	// Inner are the uses of the same site whose calls end this one's. Outer are those whose calls this one's end.
	// A use from further out knows more of the arguments, but may have had to skip more code.
	Inner, Outer []*Use
}

// Height returns how many calls lead from the entry to the site.
func (u *Use) Height() int { return len(u.Site.Path()) - 1 }

// Model returns the use whose trials answer for this one.
func (u *Use) Model() *Use { return cmp.Or(u.Like, u) }

// open reports whether a caller may change what was seen of a cycle.
func (u *Use) open() bool {
	if u.Loop.Defers && len(u.Loop.Ops) == 0 {
		return true
	}
	return slices.ContainsFunc(u.Model().Loop.Tried(), func(r *Retry) bool { return r.Answer == engine.Yes || r.plausible() })
}

// heeds reports whether an open use may go another way if an input of some type is known.
func (u *Use) heeds(t ir.Type) bool {
	if u.Send != nil {
		return u.Send.heeds(t, u.Entry)
	}
	retries := u.Model().Loop.Retries()
	return t.Kind != ir.Context || len(retries) == 0 || slices.ContainsFunc(retries, (*Retry).restsOnContext)
}

// restsOnContext reports whether a caller's context may be all that ends a retry, or may leave no time for a second attempt.
func (r *Retry) restsOnContext() bool {
	return slices.ContainsFunc(r.Outcomes, func(o known.Outcome) bool {
		t := r.Trials[o]
		attempt, _ := r.Limits(o)
		return t.Endless || t.End.Stopped || t.End.Site == nil || !math.IsInf(attempt.After, 0)
	})
}

// gaps returns the code that the use's own trials had to leave out, on their way to an operation.
func (u *Use) gaps() (gaps []engine.Gap) {
	if u.Like != nil {
		return nil
	}
	for _, r := range u.Loop.Tried() {
		if gap := r.Gap(); gap != nil && !gap.Helper {
			gaps = append(gaps, *gap)
		}
	}
	return gaps
}

// link lets each use know those further in and further out.
func link(uses []*Use) {
	type context struct {
		cycle bool
		calls string
	}
	contexts := func(u *Use) (all []context) { // innermost first
		c := context{cycle: u.Loop != nil}
		for s := range u.Site.Stack() {
			if c.calls += " " + s.Line(); s.Instr != nil {
				c.calls += "#" + strconv.Itoa(int(s.Instr.Dst))
			}
			all = append(all, c)
		}
		return all
	}
	byContext := map[context][]*Use{}
	for _, u := range uses {
		all := contexts(u)
		byContext[all[len(all)-1]] = append(byContext[all[len(all)-1]], u)
	}
	for _, u := range uses {
		all := contexts(u)
		for _, c := range all[:len(all)-1] {
			for _, inner := range byContext[c] {
				u.Inner, inner.Outer = append(u.Inner, inner), append(inner.Outer, u)
			}
		}
	}
}
