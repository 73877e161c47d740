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
	// Mentions returns what the functions in another of the user's packages say of keys.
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

// study finds the gates of a function, and of the handlers that it hands on.
func (l *lab) study(fn *engine.Code) {
	x := &experiment{lab: l, start: fn, homes: map[uint64]uint64{}}
	x.run(func(d *delivery) { l.m.StartWith(fn, new(story), d.arguments(fn)) })
	for i := 0; i < len(x.mounts); i++ {
		x.run(x.mounts[i].run)
	}
	for _, site := range x.passed {
		for site := range site.Stack() {
			l.covered[site.Func] = true
		}
	}
}

// An experiment is all the deliveries that start from one function.
type experiment struct {
	*lab
	start  *engine.Code
	mounts []*mount
	passed []*engine.Site    // where the key was taken to a store, or to a map that is none
	homes  map[uint64]uint64 // the address that each map was loaded from
}

// run delivers a request to some code, and then its duplicate to each lookup that the request came to.
func (x *experiment) run(code func(*delivery)) {
	first := x.deliver(code, nil, nil)
	if first.gap != nil {
		if len(first.paths) > 0 || len(first.mounts) > 0 {
			skip := retry.SkipOf(x.start)
			skip.Reason = first.gap.String()
			x.Skipped = append(x.Skipped, skip)
		}
		return
	}
	x.mounts, x.passed = append(x.mounts, first.mounts...), append(x.passed, first.passed...)

	duplicates := map[uint64]*delivery{} // by the site of each lookup
	for _, path := range first.paths {
		for i := range path.Events {
			e := &path.Events[i]
			if !e.asks() {
				continue
			}
			if duplicates[e.Site.ID()] == nil {
				duplicates[e.Site.ID()] = x.deliver(code, first, e.Site)
				x.passed = append(x.passed, e.Site)
			}
			e.duplicate = duplicates[e.Site.ID()]
		}
	}
	for _, g := range x.gatesOn(first.paths) {
		g.findWork()
		// Code out of sight that is given the key need not look it up. It is a gate only if it guards something.
		if g.Verb != Unseen || g.Work != nil {
			x.Gates = append(x.Gates, g)
		}
	}
}

// gatesOn returns the lookups of a key on some paths, each with the paths through it.
func (x *experiment) gatesOn(paths []*Path) (gates []*Gate) {
	bySite := map[uint64]*Gate{}
	for _, path := range paths {
		for i, e := range path.Events {
			again := slices.ContainsFunc(path.Events[:i], func(earlier Event) bool { return earlier.Site.Same(e.Site) })
			if !e.asks() || !path.named(e.Entry) || again {
				continue
			}
			g := bySite[e.Site.ID()]
			if g == nil {
				g = &Gate{Event: e, Start: x.start}
				bySite[e.Site.ID()], gates = g, append(gates, g)
			}
			g.Passages = append(g.Passages, Passage{Path: path, At: i})
		}
	}
	return gates
}
