// Package handler finds how a server honours idempotency keys, by experiment.
//
// A handler is run twice with one key. In the first delivery every store is empty, and each step of
// the work succeeds on one path and fails on another. Each path leaves a list of [Event] values. The
// duplicate is then delivered once for each lookup, which now finds the key. A lookup is a [Gate]
// if the duplicate takes a branch that the first delivery did not, and that leads past the work.
//
// Only code that mentions a key is run, so other packages pay for one look at their names.
package handler

import (
	"maps"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/settings"
)

// A Program is the code in sight of the package being analysed.
type Program interface {
	engine.Program
	// Mentions returns those of another package of the user's.
	Mentions(path string) []Mention
}

// A Study is all that was learnt of one package.
type Study struct {
	Gates    []*Gate
	Mentions []Mention
	Skipped  []retry.Skip
}

// A lab runs the handlers of one package.
type lab struct {
	*Study
	*index
	m       *engine.Machine
	known   *known.World
	covered map[*engine.Code]bool // the functions on the way to a key, in any run so far
}

// Examine studies the functions of a program's home package: either its tests, or all the rest.
func Examine(prog Program, s *settings.Settings, tests bool) *Study {
	x := newIndex(prog, s.Keys)
	l := &lab{Study: &Study{Mentions: x.mentions()}, index: x, covered: map[*engine.Code]bool{}}
	for _, name := range x.entries() {
		if l.m == nil {
			l.m, l.known = known.NewBehind(prog, s, func(w *known.World) engine.World { return world{w, l} })
		}
		if fn := l.m.Named(name); fn.Test == tests && !l.covered[fn] {
			retry.Guard(&l.Skipped, retry.SkipOf(fn), func() { l.study(fn) })
		}
	}
	return l.Study
}

// entries returns the functions that may lead to a gate. Callers come first, as they may hold a lock or release a key.
func (x *index) entries() (names []string) {
	seen := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		if seen[name] || !x.home[name].Suffice() {
			return
		}
		seen[name] = true
		for _, callee := range x.callees(x.prog.Home().ByName[name]) {
			visit(callee)
		}
		names = append(names, name)
	}
	for _, name := range slices.Sorted(maps.Keys(x.home)) {
		visit(name)
	}
	slices.Reverse(names)
	return names
}

// study delivers a request to a function, and then its duplicate to each lookup that the request came to.
func (l *lab) study(fn *engine.Code) {
	first := l.deliver(fn, nil, nil)
	if first.gap != nil {
		if len(first.paths) > 0 {
			skip := retry.SkipOf(fn)
			skip.Reason = first.gap.String()
			l.Skipped = append(l.Skipped, skip)
		}
		return
	}
	duplicates := map[uint64]*delivery{}
	var gates []*Gate
	for _, path := range first.paths {
		for i := range path.Events {
			e := &path.Events[i]
			if !e.asks() {
				continue
			}
			first.passed = with(first.passed, e.Site)
			if duplicates[e.Site.ID()] == nil {
				duplicates[e.Site.ID()] = l.deliver(fn, first, e.Site)
			}
			e.duplicate = duplicates[e.Site.ID()]
			if !path.named(e.Entry) || slices.ContainsFunc(path.Events[:i], func(x Event) bool { return x.Site.Same(e.Site) }) {
				continue
			}
			at := slices.IndexFunc(gates, func(g *Gate) bool { return g.Site.Same(e.Site) })
			if at < 0 {
				at, gates = len(gates), append(gates, &Gate{Event: *e, Start: fn})
			}
			gates[at].Passages = append(gates[at].Passages, Passage{Path: path, At: i})
		}
	}
	for _, site := range first.passed {
		for site := range site.Stack() {
			l.covered[site.Func] = true
		}
	}
	for _, g := range gates {
		if g.findWork(); g.Verb != Unseen || g.Work != nil {
			l.Gates = append(l.Gates, g)
		}
	}
}
