package verify

import (
	"fmt"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
)

// A row is what a retry does on one outcome, in a form that can be compared before and after a fix.
// An edit changes where paths are merged, so those that end in the same way are all taken together.
type row struct {
	attempts, requests int  // the most that were seen, in the turns that are followed one by one
	round              leg  // from any attempt to the next
	hurries            bool // an attempt may follow a wait that the end of the context has cut short
	endings            []*ending
	endless            bool // on some reply, nothing but a signal ends the retry
	complete           bool
}

// A leg is what may happen after an attempt.
type leg struct {
	effects []effect
	waits   []known.Wait
}

func (l leg) has(x effect) bool { return slices.ContainsFunc(l.effects, x.same) }

// An ending is a way in which a retry is over.
type ending struct {
	key
	leg
	site    *engine.Site
	results []engine.Answer
	err     engine.Answer
}

// A key tells the endings of a row apart.
type key struct {
	kind             retry.EndingKind
	at               place
	attempts         int // 0 if late
	late             bool
	stopped, expired bool
}

// String completes "it would".
func (e *ending) String() string {
	switch {
	case e.kind == retry.MovesOn:
		return "go on with the loop around it"
	case e.kind == retry.Halts:
		return fmt.Sprintf("panic or exit at line %d", e.site.Source.Line)
	case e.attempts == 1:
		return "return after one attempt"
	}
	return "return"
}

func (r *row) find(k key) *ending {
	if i := slices.IndexFunc(r.endings, func(e *ending) bool { return e.key == k }); i >= 0 {
		return r.endings[i]
	}
	return nil
}

func (r *row) filter(keep func(*ending) bool) []*ending {
	return slices.DeleteFunc(slices.Clone(r.endings), func(e *ending) bool { return !keep(e) })
}

// rowOf returns the row of an outcome, for the retry before or after the fix.
func (c *comparison) rowOf(r *retry.Retry, o known.Outcome) *row {
	trial := trialOf(r, o)
	if trial == nil {
		return c.tabulate(r, r.Conduct(o, c.change == Waits)) // there is nothing to cache it by
	}
	if c.rows[trial] == nil {
		c.rows[trial] = c.tabulate(r, c.conductOf(r, o))
		c.rows[trial].endless = trial.Endless || trial.End.Stopped
	}
	return c.rows[trial]
}

// tabulate makes a row of a conduct.
func (c *comparison) tabulate(r *retry.Retry, conduct *retry.Conduct) *row {
	out := &row{attempts: 1, complete: conduct.Complete}
	for _, round := range conduct.Rounds {
		out.hurries = out.hurries || round.Expired
		if !round.Late {
			out.attempts, out.requests = max(out.attempts, round.Attempts+1), max(out.requests, round.Requests)
			c.include(&out.round, r, round)
		}
	}
	for _, e := range conduct.Endings {
		k := key{kind: e.Kind, at: c.placeOf(e.Site), late: e.Late, stopped: e.Stopped, expired: e.Expired}
		if !e.Site.Own() {
			k.at = place{} // which of its returns a library takes is its own business
		}
		if !e.Late {
			k.attempts = e.Attempts
		}
		all := out.find(k)
		if all == nil {
			all = &ending{key: k, site: e.Site, results: slices.Clone(e.Results), err: e.Error}
			out.endings = append(out.endings, all)
		}
		c.include(&all.leg, r, e.Leg)
		all.err = either(all.err, e.Error)
		for i, result := range e.Results {
			all.results[i] = either(all.results[i], result)
		}
	}
	return out
}

// conductOf runs a retry under an outcome. What the code does before any fix is kept for the next draft.
func (c *comparison) conductOf(r *retry.Retry, o known.Outcome) *retry.Conduct {
	if r != c.before {
		return r.Conduct(o, c.change == Waits)
	}
	trial := trialOf(r, o)
	if c.conducts[trial] == nil {
		c.conducts[trial] = r.Conduct(o, c.change == Waits)
	}
	return c.conducts[trial]
}

func either(a, b engine.Answer) engine.Answer {
	if a != b {
		return engine.Maybe
	}
	return a
}

// include adds what happens on a path to a leg. It leaves out the waits within an attempt, which are those of a retry further in.
func (c *comparison) include(l *leg, r *retry.Retry, path retry.Leg) {
	for _, e := range path.Effects {
		x, counts := c.effectOf(e, r == c.before)
		if counts && (x.added() || !l.has(x)) {
			l.effects = append(l.effects, x)
		}
	}
	for _, w := range path.Waits {
		within := r.Library == nil && r.Site.Toward(w.Site)[0].Same(r.Calls()[0]) && r.Callback() == nil
		if !within && !w.Limiter {
			l.waits = append(l.waits, w)
		}
	}
}
