package retry

import (
	"maps"
	"math"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/known"
)

// A Supposition says what a replay takes for the numbers that the code does not show.
type Supposition interface {
	// Assumption returns that of a new machine.
	Assumption(*engine.Machine) engine.Assumption
	// Argument returns what a caller passes to the surveyed function as parameter i, given an unknown.
	Argument(fn *engine.Code, i int, unknown *engine.Value) *engine.Value
}

// A Replay is a retry whose use was surveyed again under a supposition.
type Replay struct {
	original *Retry
	loop     *Loop
}

// Alone runs f while no other goroutine tries the retries of the use's package. Replays need that, since
// they share its program, which reads code on demand. f must not try those retries itself.
func (u *Use) Alone(f func()) {
	u.Loop.lab.mu.Lock()
	defer u.Loop.lab.mu.Unlock()
	f()
}

// A Bench replays the uses of one study under a supposition, on a machine of its own.
type Bench struct {
	lab         *lab
	supposition Supposition
}

// NewBench returns a bench for the study that has given a use.
func (u *Use) NewBench(s Supposition) *Bench {
	old := u.Loop.lab
	l := newLab(old.prog, old.settings, old.tests)
	l.summaries, l.methods = maps.Clone(old.summaries), old.methods
	l.m.Assume = s.Assumption(l.m)
	return &Bench{l, s}
}

// Serves reports whether a use is of the bench's study.
func (b *Bench) Serves(u *Use) bool { return b.lab.prog == u.Loop.lab.prog }

// Replay surveys a use again. It returns nil if the run then does not come to the cycle of r, which is one of the use's, or never turns it.
func (b *Bench) Replay(u *Use, r *Retry) *Replay {
	l, s := b.lab, b.supposition
	summary := l.summaries[u.Entry.Name]
	l.summaries[u.Entry.Name] = &Summary{Func: u.Entry.Name} // as it was while the function was first surveyed
	defer func() { l.summaries[u.Entry.Name] = summary }()

	fn := l.m.Named(u.Entry.Name)
	args := engine.UnknownArgs(fn, len(fn.Params)+fn.Captures)
	for i := range fn.Params {
		args[i] = s.Argument(fn, i, args[i])
	}
	clear(l.followed)
	survey := l.surveyBy(func() []*engine.State { return l.m.StartWith(fn, nil, args) })
	for _, loop := range survey.loops {
		if loop.Site.Same(u.Site) && slices.ContainsFunc(loop.Ops, r.leadsTo) {
			return &Replay{r, loop}
		}
	}
	return nil
}

// leadsTo reports whether an operation is that of the retry, or within the call that stands for that.
func (r *Retry) leadsTo(op known.Op) bool { return slices.ContainsFunc(op.Site.Path(), r.Op.Site.Same) }

// Retry tries the cycle in full. It returns nil if that is no retry under the supposition.
func (p *Replay) Retry() *Retry {
	for _, r := range p.loop.Retries() {
		if r.Op.Site.Same(p.original.Op.Site) {
			return r
		}
	}
	return nil
}

// A Measure is the numbers that one outcome brings out of a retry. Each is +Inf if it is not known.
type Measure struct {
	Tally
	Waits    [2]float64 // the longest before the second attempt, and before the third
	Timeout  float64    // of one attempt
	Deadline float64    // of them all
}

// Measure tries the cycle on one outcome alone, which is far cheaper than [Replay.Retry].
// The tally is left zero unless count is set.
func (p *Replay) Measure(o known.Outcome, count bool) Measure {
	r := &Retry{Loop: p.loop, Op: p.original.Op, Whole: p.original.Whole, Request: p.original.Request, Success: p.original.Success}
	if i := slices.IndexFunc(p.loop.Ops, func(op known.Op) bool { return op.Site.Same(r.Op.Site) }); i >= 0 {
		r.Op = p.loop.Ops[i]
	}
	r.Trials = map[known.Outcome]*Trial{o: r.trial(o)}
	return r.Measure(o, count)
}

// Measure returns the numbers of an outcome that has been tried.
func (r *Retry) Measure(o known.Outcome, count bool) Measure {
	t := r.Trials[o]
	m := Measure{Timeout: math.Inf(1), Deadline: math.Inf(1)}
	if count {
		m.Tally = r.Count(o)
	}
	if len(t.Attempts) == 0 {
		return m
	}
	for i, paths := range t.Attempts[1:min(len(t.Attempts), 1+len(m.Waits))] {
		for _, w := range waitsOf(paths) {
			m.Waits[i] = max(m.Waits[i], w.Most)
		}
	}
	attempt, overall := r.Limits(o)
	m.Timeout, m.Deadline = attempt.After, overall
	return m
}
