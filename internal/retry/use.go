package retry

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/known"

	"github.com/retrylint/retrylint/internal/engine"
)

// A Use is a send or a cycle in one call context: as the survey of one function came by it.
type Use struct {
	Entry *engine.Code
	Site  *engine.Site
	Send  *Send // or else
	Loop  *Loop

	// Like is an earlier use of the cycle with the same operations and settings, if there is one.
	// Its trials would go as this one's, whatever data each sends, and so answer for both.
	Like *Use
	// Inner are the uses of the same site whose calls end this one's. Outer are those whose calls this one's end.
	// A use from further out knows more of the arguments, but may have had to skip more code.
	Inner, Outer []*Use
}

// Height returns how many calls lead from the entry to the site.
func (u *Use) Height() int { return len(u.Site.Path()) - 1 }

// Model returns the use whose trials answer for this one.
func (u *Use) Model() *Use { return cmp.Or(u.Like, u) }

func (l *lab) useOfLoop(entry *engine.Code, loop *Loop) *Use {
	u := &Use{Entry: entry, Site: loop.Site, Loop: loop}
	l.Uses = append(l.Uses, u)
	likeness := loop.likeness()
	if u.Like = l.alike[likeness]; u.Like == nil {
		l.alike[likeness] = u
	}
	return u
}

// MaxOptionCalls is how many calls above a retry its policy is still chosen: by a method, through a wrapper and a helper.
const MaxOptionCalls = 3

// open reports whether a caller may change what was seen of a cycle.
func (u *Use) open() bool {
	if u.Loop.Defers && len(u.Loop.Ops) == 0 || u.awaitsAddress() {
		return true
	}
	return slices.ContainsFunc(u.Model().Loop.Tried(), func(r *Retry) bool {
		if r.Answer != engine.Yes {
			return r.plausible()
		}
		return u.Height() < MaxOptionCalls || r.Op.Kind != known.Remote && len(r.Request.Methods) == 0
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
