package verify

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/retry"
)

// A place identifies a piece of code in the same way before and after a fix. It is zero for code that the fix adds or removes.
type place struct {
	pos token.Pos // in the package being fixed, as it was

	// Code in another package is not edited, and has no positions.
	function string
	line     int32
}

func (p *patched) placeIn(fn *engine.Code, source ir.Source) place {
	if !fn.Home {
		return place{function: fn.Name, line: source.Line}
	}
	return place{pos: p.origin(source.Pos())}
}

func (p *patched) placeOf(site *engine.Site) place {
	if site == nil {
		return place{}
	}
	return p.placeIn(site.Func, site.Source)
}

// wayTo returns the calls that lead to a site, and the site. It leaves out those in other packages, and those that the fix adds.
func (p *patched) wayTo(site *engine.Site) (way []place) {
	for _, s := range site.Path() {
		if at := p.placeOf(s); at.pos.IsValid() {
			way = append(way, at)
		}
	}
	return slices.Compact(way)
}

// counterpart returns what a retry has become among the uses of the edited code, or nil.
// The way to its operation may have changed a little, as when a helper is split in two, so the closest one is taken.
// Where several paths come to the cycle, each gives a use, and arrival tells which of those the retry belongs to.
func (p *patched) counterpart(before *retry.Retry, arrival int, uses []*retry.Use) (after *retry.Retry) {
	var use *retry.Use
	best, passed := 0, 0
	for _, u := range uses {
		if u.Loop == nil || !p.sameCycle(before.Loop, u.Loop) {
			continue
		}
		for _, r := range u.Loop.Tried() {
			switch n := p.closeness(before, r); {
			case n > best:
				best, passed, use, after = n, 0, u, r
			case n == best && n > 0 && u != use && passed < arrival:
				passed, use, after = passed+1, u, r
			}
		}
	}
	return after
}

func (p *patched) sameCycle(before, after *retry.Loop) bool {
	if !before.Site.Own() {
		// A library may have one loop for a retry with a cap, and another for one without.
		return !after.Site.Own() && slices.Equal(p.wayTo(before.Site), p.wayTo(after.Site))
	}
	if len(before.Recursions) > 0 && len(after.Recursions) > 0 {
		return p.placeOf(before.Recursions[0]) == p.placeOf(after.Recursions[0]) // the function may have a new name
	}
	return p.placeOf(before.Site) == p.placeOf(after.Site)
}

// closeness is 0 if two retries are of different operations, and grows with all else that they share.
func (p *patched) closeness(before, after *retry.Retry) int {
	old, now := p.wayTo(before.Op.Site), p.wayTo(after.Op.Site)
	if len(old) == 0 || len(now) == 0 || old[len(old)-1] != now[len(now)-1] || before.Op.Transport != after.Op.Transport {
		return 0
	}
	n := 1
	for _, call := range old {
		if slices.Contains(now, call) {
			n += 4
		}
	}
	if p.placeOf(before.Op.Site) == p.placeOf(after.Op.Site) {
		n += 2
	}
	if before.Answer == after.Answer {
		n++
	}
	return n
}
