package sim

import (
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
)

// A Watcher is told what a survey finds.
type Watcher interface {
	// Send is called each time that a path sends an HTTP request.
	Send(*Site, *Request)
	// Loop is called for a cycle that can turn. It returns whether the watcher
	// wants to see the same cycle again, if another path comes to it.
	Loop(*Loop) bool
}

type survey struct {
	watcher    Watcher
	ops        []Op
	recursions []*Site
	deferrals  int // calls of code that the caller supplies
	closures   []madeClosure
	ran        map[string]bool
	watched    map[uint64]int
}

type madeClosure struct {
	fn *value
	fr *frame
	in *ir.Instr
	st state
}

// maxViews is how many paths to one cycle are shown to the watcher.
const maxViews = 3

// Survey runs a function for a caller out of sight. It reports false if the work limit was reached.
func (m *Machine) Survey(fn *ir.Func, w Watcher) (finished bool) {
	s := &survey{watcher: w, ran: map[string]bool{}, watched: map[uint64]int{}}
	r := &run{survey: s, limit: MaxSteps + stepsPerRegister*fn.Regs}
	m.during(r, func() {
		_, out := m.start(m.named(fn.Name))
		out = succeeded(out)
		// A function literal that was stored or handed on runs later, with what it captured.
		for i := 0; i < len(s.closures); i++ {
			made := s.closures[i]
			callee := m.named(made.fn.str)
			if s.ran[made.fn.str] || callee == nil || !m.prog.Open(callee.Func) {
				continue
			}
			st := &made.st
			if len(out) > 0 {
				st = m.mergeAll(out)
				st.heap = zip(st.heap, made.st.heap, 0, func(_ uint64, final, early *value) *value { return first(final, early) })
			}
			c := &call{Machine: m, fr: made.fr, site: made.fr.site(made.in), st: st, sig: new(ir.Signature)}
			n := len(callee.Params)
			if made.in.Mode&ir.Bound != 0 {
				n--
			}
			c.apply(made.fn, unknownArgs(callee, n))
		}
	})
	return !r.exhausted()
}

func first(a, b *value) *value {
	if a != nil {
		return a
	}
	return b
}

// succeeded returns the paths that do not end in an error, or all of them if each does.
func succeeded(states []*state) []*state {
	good := slices.DeleteFunc(slices.Clone(states), func(st *state) bool { return st.failed })
	if len(good) == 0 {
		return states
	}
	return good
}

func (s *survey) made(fn *value, fr *frame, in *ir.Instr, st *state) {
	if s != nil && fr.depth <= 1 {
		s.closures = append(s.closures, madeClosure{fn, fr, in, state{heap: st.heap}})
	}
}

func (s *survey) called(fn *value) {
	if s != nil {
		s.ran[fn.str] = true
	}
}

func (s *survey) deferred() {
	if s != nil {
		s.deferrals++
	}
}

// A mark is how far a survey had come when a cycle began.
type mark struct{ ops, recursions, deferrals int }

func (s *survey) mark() mark {
	if s == nil {
		return mark{}
	}
	return mark{len(s.ops), len(s.recursions), s.deferrals}
}

// A Loop is a cycle as one path comes to it, ready for trials.
type Loop struct {
	Site       *Site // the head of the loop or of the function, or the call of the library
	Library    *Library
	Chosen     *Site   // where the policy of a library was made
	Recursions []*Site // the calls by which a function calls itself
	Ops        []Op
	Context    Bounds // of the context that its function is given, if any
	Defers     bool   // it calls code that a caller out of sight supplies

	m      *Machine
	cycle  *cycle
	start  []*state
	before []Op
}

func (m *Machine) watch(c *cycle, start []*state, since mark) {
	s, site := m.run.survey, c.site()
	if s.watched[site.id] >= maxViews {
		return
	}
	loop := &Loop{Site: site, Library: c.library, Defers: s.deferrals > since.deferrals, m: m, cycle: c, start: start}
	loop.before = s.ops[:since.ops:since.ops]
	loop.Context = m.bounds(zero)
	if i := slices.IndexFunc(c.fr.Params, func(t ir.Type) bool { return t.Kind == ir.Context }); i >= 0 {
		loop.Context = m.bounds(c.fr.args[i])
	}
	m.attribute(loop)
	if c.head == recursion {
		loop.Recursions = slices.Clone(s.recursions[since.recursions:])
	}
	for _, op := range s.ops[since.ops:] {
		if !slices.ContainsFunc(loop.Ops, op.sameCall) {
			loop.Ops = append(loop.Ops, op)
		}
	}
	if s.watched[site.id]++; !s.watcher.Loop(loop) {
		s.watched[site.id] = maxViews
	}
}

// Primed reports whether the same operation has run once just before the loop, as in
// "err := f(); for err != nil { err = f() }".
func (l *Loop) Primed(op Op) bool { return l.Primer(op) != nil }

// Primer returns the site of that earlier run, or nil.
func (l *Loop) Primer(op Op) *Site {
	if len(l.before) == 0 {
		return nil
	}
	last := l.before[len(l.before)-1]
	depth := len(l.Site.Path()) - 1
	path := last.Site.Path()
	alike := last.Request.Target == op.Request.Target && slices.Equal(last.Request.Methods, op.Request.Methods)
	if alike && !last.Site.Same(op.Site) && len(path) > depth && path[depth].Func == l.Site.Func && path[depth].Caller.Same(l.Site.Caller) {
		return last.Site
	}
	return nil
}
