package lostfailure

import (
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
)

// A givingUp is one way in which a retry runs out of attempts or of time, followed to the end of its function.
type givingUp struct {
	timed   bool
	returns []returnPath
}

// A returnPath is one path out of the function of a retry.
type returnPath struct {
	site *engine.Site
	// blank says that the error is nil, and that no other result can mean anything to the caller.
	blank bool
	// reports says that the path has made the failure known in another way, or has gone on to other remote work.
	reports bool
	// shared says that the retry also comes to this return when it has not run out: it was cancelled, say.
	shared bool

	effects effects
}

func isBlank(ret returnPath) bool { return ret.blank }

// reporter returns the frame whose error tells how the retry has ended. It returns nil if the user's code has none.
func reporter(r *retry.Retry) *engine.Frame {
	if r.Library != nil {
		return nil
	}
	fr := r.Cycle().Frame
	if !returnsError(fr) {
		// An iterator, or a helper with no error result, leaves that to the function that gives it a callback:
		//
		//	for range attempts(3) { ... }
		//	return nil
		if fr.Caller == nil || fr.Call.Loops() > 0 {
			return nil
		}
		if callback := r.Callback(); callback == nil || !fr.Caller.Encloses(callback.Func.Name) {
			return nil
		}
		fr = fr.Caller
	}
	if !fr.Own || !returnsError(fr) {
		return nil
	}
	return fr
}

func returnsError(fr *engine.Frame) bool { return (&ir.Signature{Results: fr.Results}).Fallible() }

// How many turns are run one by one: enough to see a deadline pass, or a little over the largest cap that code often has.
const (
	turnsUntilTime  = 3
	turnsUntilCount = 110
)

// waysOfGivingUp returns the ways in which a retry that has a reporter gives up on an outcome, and whether all the
// code that matters was read. It returns none if no path out of the cycle comes to a blank return.
func waysOfGivingUp(r *retry.Retry, o known.Outcome) (ways []givingUp, complete bool) {
	// Most retries return their error on every path, which two turns are enough to show.
	var blankAfter retry.ExitReason
	rough := newFollower(r, false)
	complete = rough.Run(r, o, rough, func(start []*engine.State) {
		for _, e := range rough.RemainingTurns(start) {
			ending := retry.ExitReasonOf(e.State)
			if ending != retry.BySignal && slices.ContainsFunc(rough.follow(e), isBlank) {
				blankAfter |= ending
			}
		}
	})
	if blankAfter == 0 || !complete {
		return nil, complete
	}

	// A blank return may be one that the last attempt cannot reach, so now the attempts are counted.
	turns := turnsUntilTime
	if blankAfter&retry.ByCount != 0 {
		turns = turnsUntilCount
	}
	f := newFollower(r, true)
	complete = f.Run(r, o, f, func(start []*engine.State) { ways = f.runOut(start, turns) })

	// What every failed attempt logs does not report that the retry gave up, and nor does what a success logs too.
	onSuccess := effectsOfSuccess(r)
	reports := func(e effect) bool {
		return e.keepsError || !f.routine[e.site] && !slices.Contains(onSuccess, e)
	}
	for _, way := range ways {
		for i, ret := range way.returns {
			way.returns[i].reports = slices.ContainsFunc(ret.effects, reports)
		}
	}
	return ways, complete
}

// effectsOfSuccess returns what the function makes known when the first attempt succeeds.
func effectsOfSuccess(r *retry.Retry) (all effects) {
	f := newFollower(r, true)
	f.Run(r, r.Success.Outcome, f, func(start []*engine.State) {
		for _, e := range f.RemainingTurns(start) {
			for _, ret := range f.follow(e) {
				all = append(all, ret.effects...)
			}
		}
	})
	return all
}

// An edge leads out of a cycle, from one block to another.
type edge struct{ from, to int }

// A route is an edge, together with the taints of the last undecided test before it.
type route struct {
	edge
	by engine.Taint
}

func routeOf(e engine.Exit) route { return route{edge{e.From, e.To}, retry.LastTest(e.State).By} }

// runOut runs the cycle until it gives up, for at most so many turns one by one.
func (f *follower) runOut(states []*engine.State, turns int) (ways []givingUp) {
	index, runsOut := map[route]int{}, map[edge]bool{}
	giveUp := func(via edge, e engine.Exit) {
		runsOut[routeOf(e).edge] = true
		key, timed := route{edge: via}, retry.ExitReasonOf(e.State) == retry.ByTime
		if timed {
			key.by = engine.Clock
		}
		if _, seen := index[key]; !seen {
			index[key] = len(ways)
			ways = append(ways, givingUp{timed: timed})
		}
		way := &ways[index[key]]
		way.returns = append(way.returns, f.follow(e)...)
	}

	var optional []route    // those that one path took while another went on
	var early []engine.Exit // the paths that took them, and those that were stopped
	for turn := 1; turn < turns && len(states) > 0; turn++ {
		var expired []engine.Exit
		if turn == 2 {
			for _, e := range f.LateTurn(engine.CloneAll(states)) {
				if past := retry.HistoryOf(e.State); past.Expiry != 0 {
					expired = append(expired, e)
				} else if past.Stopped {
					early = append(early, e)
				}
			}
		}
		again, exits := f.Turn(states)
		for _, e := range slices.Concat(expired, exits) {
			ending, via := retry.ExitReasonOf(e.State), routeOf(e)
			lastOfSeveral := len(again) == 0 && retry.HistoryOf(e.State).Tries > 1
			switch {
			case ending == retry.ByTime:
				giveUp(via.edge, e)
			case slices.Contains(optional, via):
			case ending == retry.ByCount && lastOfSeveral:
				giveUp(via.edge, e)
			default:
				optional, early = append(optional, via), append(early, e)
			}
		}
		states = again
	}
	if turns == turnsUntilCount {
		// Which test of a count comes first is no longer known, so all are taken for one way.
		for _, e := range f.RemainingTurns(states) {
			if retry.ExitReasonOf(e.State) == retry.ByCount && !slices.Contains(optional, routeOf(e)) {
				giveUp(edge{}, e)
			}
		}
	}
	f.markShared(ways, slices.DeleteFunc(early, func(e engine.Exit) bool { return runsOut[routeOf(e).edge] }))
	return ways
}

// markShared marks the returns that a path which leaves early also comes to with blank results.
func (f *follower) markShared(ways []givingUp, early []engine.Exit) {
	var sites []*engine.Site
	for _, e := range early {
		for _, ret := range f.follow(e) {
			if ret.blank {
				sites = append(sites, ret.site)
			}
		}
	}
	for _, way := range ways {
		for i, ret := range way.returns {
			way.returns[i].shared = slices.ContainsFunc(sites, ret.site.Same)
		}
	}
}
