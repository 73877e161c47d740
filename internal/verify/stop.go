package verify

import (
	"errors"
	"fmt"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
)

// This file checks the ways out that a fix adds. Each must be like one by which the retry already gives up.

// stopsEarly checks that the retry ends after its first attempt, at once, and as it did when it had no attempts left.
func (c *comparison) stopsEarly(before, after *row) error {
	if after.attempts > 1 || len(after.endings) == 0 {
		return errors.New("it would still try again")
	}
	for _, e := range after.endings {
		old := before.find(e.key)
		switch {
		case len(e.waits) > 0:
			return errors.New("it would wait before it gives up")
		case old != nil && c.sameEnding(old, e, true) == nil:
			continue
		case old != nil && old.err != engine.Yes && e.err == engine.Maybe:
			// Some paths returned nil here before, and are taken together with the new ones.
			failed := *e // the row is shared with other outcomes
			failed.err = engine.Yes
			e = &failed
		}
		if err := c.givesUp(e, before, c.waysToGiveUp(before)); err != nil {
			return err
		}
	}
	return nil
}

// stopsOnSignal checks a way out that is taken when the context ends. The model for it is the retry's own
// check of the context. If there is none, the next attempt used to fail, much as on a timeout.
func (c *comparison) stopsOnSignal(e *ending, before *row) error {
	models := before.filter(func(old *ending) bool { return old.expired })
	if len(models) > 0 {
		return c.givesUp(e, before, models)
	}
	failure := known.TimedOut
	if c.before.Trials[failure] == nil {
		failure = c.before.Outcomes[0]
	}
	return c.givesUp(e, before, failing(c.rowOf(c.before, failure).filter(func(old *ending) bool { return !old.stopped })))
}

// waysToGiveUp returns the endings by which a retry runs out of attempts or of time.
func (c *comparison) waysToGiveUp(r *row) []*ending {
	if r.endless {
		return nil
	}
	// Where a call may lead to one of several sends, a later attempt may take another than the one on trial, and succeed.
	attempt := effect{at: c.placeOf(c.before.Calls()[0])}
	ways := failing(r.filter(func(e *ending) bool { return !e.stopped && (e.err != engine.No || !e.has(attempt)) }))
	// A way that is open after the first attempt already is more likely a test of the error than of the count.
	exhausted := slices.DeleteFunc(slices.Clone(ways), func(e *ending) bool {
		return slices.ContainsFunc(ways, func(first *ending) bool { return first.attempts == 1 && first.at == e.at })
	})
	if len(exhausted) > 0 {
		return exhausted
	}
	return ways
}

// failing returns those of some endings that report a failure, or all if none does. Where a count is
// not known, the analysis also sees the loop run past its last test, and on to a "return nil".
func failing(endings []*ending) []*ending {
	reported := slices.DeleteFunc(slices.Clone(endings), func(e *ending) bool { return e.kind != retry.Halts && e.err == engine.No })
	if len(reported) > 0 {
		return reported
	}
	return endings
}

// givesUp checks a new ending against some old ones. It must be like one of them.
func (c *comparison) givesUp(e *ending, before *row, models []*ending) error {
	if len(models) == 0 {
		return c.givesUpAnew(e, before)
	}
	var first error
	for _, model := range models {
		err := c.resembles(e, model, before.round)
		if err == nil {
			return nil
		}
		if first == nil {
			first = err
		}
	}
	return first
}

// resembles checks that an ending does what a model does. It may leave out what only prepares another attempt.
func (c *comparison) resembles(e, model *ending, round leg) error {
	if e.kind != model.kind {
		return fmt.Errorf("it would %s, where it used to %s", e, model)
	}
	for _, x := range model.effects {
		// A log line about the last attempt is not owed to a caller who has cancelled, nor where it would be untrue.
		untrue := x.logs && (e.stopped && !model.stopped || x.claimsExhaustion)
		owed := x.releases || !round.has(x) && !untrue
		if owed && !e.makesUpFor(x) {
			return fmt.Errorf("it would give up and skip %s", x)
		}
	}
	for _, x := range e.effects {
		if !x.added() && !model.has(x) && !round.has(x) {
			return fmt.Errorf("it would give up and go on to %s", x)
		}
	}
	return c.returnsLike(e, model)
}

// returnsLike checks that an ending tells its caller as much as a model does.
func (c *comparison) returnsLike(e, model *ending) error {
	switch {
	case e.err == engine.No && model.err != engine.No, e.err == engine.Maybe && model.err == engine.Yes:
		return errors.New("it could give up and return no error")
	case e.err != engine.No && model.err == engine.No && !e.stopped && !c.isBlamed(model):
		return errors.New("it would return an error where it returned none")
	case e.stopped && !model.stopped && e.err == engine.Yes:
		return nil // a caller that gets the context's error looks at nothing else
	}
	for i, result := range e.results {
		if result != model.results[i] && result != engine.Maybe && (model.results[i] != engine.Maybe || e.at != model.at) {
			return errors.New("it would give up with other results")
		}
	}
	return nil
}

// isBlamed reports whether the return of an ending has a finding, as one that loses the failure does.
func (c *comparison) isBlamed(e *ending) bool {
	return slices.ContainsFunc(c.model.Faults, func(f *finding.Fault) bool { return f.Pos() == e.at.pos })
}

// givesUpAnew checks an ending on an outcome for which the retry had none. The endings on other outcomes show what it owes.
func (c *comparison) givesUpAnew(e *ending, before *row) error {
	var others []*ending
	for _, o := range c.tried() {
		for _, other := range c.rowOf(c.before, o).endings {
			if other.kind == retry.MovesOn && e.kind != retry.MovesOn && o.Class != known.Success && o != known.Truncated && !e.stopped {
				return errors.New("it would end the loop around it, which goes on after other failures")
			}
			if other.kind == retry.Returns {
				others = append(others, other)
			}
		}
	}
	for _, x := range e.effects {
		if !x.added() && x.error == "" && !before.round.has(x) {
			return fmt.Errorf("it would give up and go on to %s", x)
		}
	}
	for _, x := range before.round.effects {
		if x.releases && !e.makesUpFor(x) {
			return fmt.Errorf("it would give up and skip %s", x)
		}
	}

	// A function with no results has no way to tell of a failure. It may only return on a signal, if it has nothing more to do.
	quits := e.stopped && len(e.results) == 0 && e.err == engine.No
	if e.kind != retry.Finishes && e.err != engine.Yes && !quits {
		return errors.New("it could give up and return no error")
	}
	if len(others) == 0 {
		return nil
	}
	for _, x := range others[0].effects {
		always := retry.Every(others, func(other *ending) bool { return other.hasLike(x) })
		if always && (x.releases && !x.closesBody || quits && !x.logs && !x.closesBody) && !e.hasLike(x) {
			return fmt.Errorf("it would give up and skip %s", x)
		}
	}
	return nil
}

// makesUpFor reports whether an ending has an effect, or one that the fix has added in its place.
func (e *ending) makesUpFor(x effect) bool {
	return e.hasLike(x) || x.closesBody && slices.ContainsFunc(e.effects, func(y effect) bool { return y.added() && y.name == "Failure" })
}

// hasLike is [leg.has], but takes any release of the same thing for the same effect.
func (l leg) hasLike(x effect) bool {
	alike := func(y effect) bool { return y.text == x.text || y.added() && y.name == x.name }
	return l.has(x) || x.releases && slices.ContainsFunc(l.effects, alike)
}
