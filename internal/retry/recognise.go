package retry

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// A Shape tells what a cycle is, for one of its operations.
type Shape uint8

// The shapes.
const (
	Unclear  Shape = iota
	Retrying       // it repeats the operation because that failed, and stops when it succeeds
	Once           // a failure ends it
	Worker         // it goes on after success too
	Series         // each turn is another operation: a batch, a pager, a failover or a search
	Poll           // it repeats the operation until a reply says to stop
)

// judge tries a cycle on the failures of an operation and on its success.
func (l *Loop) judge(op known.Op, whole bool) *Retry {
	r := &Retry{Loop: l, Op: op, Whole: whole, Request: op.Request, Trials: map[known.Outcome]*Trial{}, Success: new(Trial)}
	r.Shape, r.Verdict = r.recognise()
	return r
}

func (r *Retry) recognise() (Shape, Verdict) {
	transport := r.Op.Transport
	once := No("no failure leads to another attempt", r.Op.Site)
	if len(transport.Failures) == 1 && (!r.Whole && r.Op.Kind == known.Remote || r.Whole && len(r.Op.Site.Instr.Call.Results) == 1) {
		if t := r.try(transport.Failures[0]); t.Finished && len(t.Again()) == 0 {
			return Once, once // as with most loops, which spares them the other trial
		}
	}

	if r.overspent(transport.Successes[0]) {
		return Unclear, Unknown(r.cut.String(), nil)
	}
	r.Success = r.trySuccess()
	switch {
	case !r.Success.Finished:
		return Unclear, Unknown(r.Success.Gap.String(), nil)
	case len(r.Success.Attempts) == 0:
		return Unclear, Unknown("the first turn does not come to the operation", r.Op.Site)
	case !r.Success.canFinish():
		return Worker, No("it goes on after success too", r.Site)
	}
	r.Request = r.Success.Attempts[0][0].Request

	probes := transport.Probes
	if len(r.Success.goingOn()) > 0 {
		probes = probes[:min(len(probes), batchProbes)]
	}
	shape, verdict := Once, once
	for _, o := range probes {
		if r.overspent(o) {
			return Unclear, Unknown(r.cut.String(), nil)
		}
		if s, v := r.retried(o); s == Retrying || s == Unclear || shape == Once {
			shape, verdict = s, v
		}
		if shape == Retrying || shape == Unclear {
			break
		}
	}
	if shape == Retrying {
		r.tryAll()
	}
	return shape, verdict
}

// tryAll finds the failures that a retry repeats after. Where steps run out, it is the least likely that go untried.
func (r *Retry) tryAll() {
	transport, retried := r.Op.Transport, map[known.Outcome]bool{}
	for _, o := range slices.Concat(transport.Probes, transport.Failures) {
		if !r.overspent(o) {
			shape, _ := r.retried(o)
			retried[o] = shape == Retrying
		}
	}
	r.Outcomes = slices.DeleteFunc(slices.Clone(transport.Failures), func(o known.Outcome) bool { return !retried[o] })
}

// trialSteps is what the second tier may take for one use of a cycle. The twenty outcomes of
// a retry in one function take a tenth of it. Retries that are nested three deep get through a few.
const trialSteps = 100_000

// overspent reports whether an outcome would need a trial for which no steps are left, and records that.
func (r *Retry) overspent(o known.Outcome) bool {
	if r.Whole && len(r.Trials) == 0 || r.Op.Site.Func == r.Site.Func && len(r.Op.Transport.Failures) == 1 || r.spent <= trialSteps || r.standIn(o) != nil {
		return false
	}
	r.cut = &engine.Gap{Site: r.Calls()[0]}
	return true
}

// batchProbes is how many probes a cycle gets that goes on after success. It is most
// likely a batch or a pager, and if it retries at all, it retries one of the first few.
const batchProbes = 4

// trySuccess returns the trial of whichever success the code accepts: the usual one, unless it names others alone.
func (r *Retry) trySuccess() *Trial {
	successes := r.Op.Transport.Successes
	usual := r.trial(successes[0])
	for _, o := range successes[1:] {
		if !usual.accepted() && !usual.Singled && !usual.Listed && usual.Names(o) {
			if t := r.trial(o); t.accepted() || len(t.Exits) > len(usual.Exits) || t.drains() {
				return t
			}
		}
	}
	return usual
}

// retried tells whether the cycle tries again because of one failure.
func (r *Retry) retried(o known.Outcome) (Shape, Verdict) {
	success := r.Success
	if o == known.Truncated && (!success.ReadsBody || len(success.Again()) > 0 && !r.try(o).Certain) {
		return Once, No("no failure leads to another attempt", r.Op.Site)
	}
	failure := r.try(o)
	switch {
	case !failure.Finished:
		return Unclear, Unknown(failure.Gap.String(), nil)
	case len(failure.Again()) == 0:
		return Once, No("no failure leads to another attempt", r.Op.Site)
	}
	same := failure.Same()
	if same.Answer == engine.No && (len(success.Again()) > 0 || !failure.comesRound()) {
		return Series, same
	}
	if len(waitsOf(failure.Again())) == 0 && same.Answer != engine.No {
		if failure.fallsBack() {
			return Series, No("it asks once more, in another way", r.Site)
		}
		if i := slices.IndexFunc(failure.Again(), func(a Attempt) bool { return a.Picked != nil }); i >= 0 {
			return Series, No("each turn takes another element, with no wait between", failure.Again()[i].Picked)
		}
		if r.Op.Kind != known.Exchange && r.onSignal(o) {
			return Once, No("it goes round at once on an error of its own, which is a signal and no failure", failure.Doubt)
		}
	}
	retrying := Yes("a failure leads to the same operation again, and success ends that", r.Site)
	polls := success.goingOn()
	if len(polls) == 0 {
		return Retrying, retrying
	}

	// Success comes back too. It must at least open a way out that failure does not.
	ownExit := func(e Exit) bool {
		return !e.Stopped && !slices.ContainsFunc(failure.Exits, func(f Exit) bool { return f.Edge == e.Edge })
	}
	if next := success.Same(); next.Answer == engine.No || next.Answer == engine.Maybe && same.Answer == engine.Yes {
		meant := failure.Certain || len(waitsOf(failure.Again())) > 0 || r.Op.Kind == known.Exchange
		if meant && (success.drains() || slices.ContainsFunc(success.Exits, ownExit)) {
			return Retrying, retrying // a page or an item that is asked for again
		}
		return Series, No("it takes the same way after a failure as after success", r.Site)
	}
	if slices.ContainsFunc(success.Exits, func(e Exit) bool { return ownExit(e) && e.ByReply }) && r.pacedApart(polls, failure.Again()) {
		return Retrying, retrying
	}
	return Poll, No("it repeats after success too, until something else ends it", r.Site)
}

// onSignal reports whether an outcome is retried only if its error is one that the user's code has declared.
func (r *Retry) onSignal(o known.Outcome) bool {
	t := r.Trials[o]
	return t != nil && !t.Certain && t.AsksOwn
}

// counted reports whether a constant count ends the retry, as none does a supervisor.
func (r *Retry) counted() bool {
	return slices.ContainsFunc(r.Outcomes, func(o known.Outcome) bool { return r.Trials[o].End.constant() })
}

// pacedApart reports whether a poll holds a retry: a failure has a wait of
// its own, or skips the poll's. With no waits at all, it only checks the reply.
func (r *Retry) pacedApart(polls, repeats []Attempt) bool {
	pollWaits, failWaits := waitsOf(polls), r.Outermost(waitsOf(repeats))
	if len(pollWaits) == 0 {
		return len(failWaits) > 0 || !slices.ContainsFunc(polls, func(a Attempt) bool { return a.Pending || a.MayHaveWaited })
	}
	return len(failWaits) == 0 || slices.ContainsFunc(failWaits, func(w known.Wait) bool {
		return !slices.ContainsFunc(pollWaits, func(p known.Wait) bool { return p.Site.Same(w.Site) })
	})
}

// conclusive reports whether the first tier has shown that no operation below its call can be retried.
// It cannot where the call returns a reply, since the code may judge that for itself.
func (r *Retry) conclusive() bool {
	if r.Answer != engine.No || slices.ContainsFunc(r.Op.Site.Instr.Call.Results, isReply) {
		return false
	}
	movesOn := func(t *Trial) bool {
		return t == nil || len(t.Again()) == 0 || t.Same().Answer == engine.No && Every(t.Again(), func(a Attempt) bool {
			return a.Moved != nil && (a.Moved.How == engine.Element || a.Moved.How == engine.Taken)
		})
	}
	return r.Shape == Worker || movesOn(r.Success) && movesOn(r.Trials[known.Failed])
}

func isReply(t ir.Type) bool { return known.IsResponse(t) || t.Name == "io.ReadCloser" }

// plausible reports whether a cycle that is not shown to be a retry may be one for a caller that knows more.
func (r *Retry) plausible() bool {
	if !r.Success.Finished || !r.Success.canFinish() {
		return false
	}
	stops := len(r.Success.Again()) == 0
	if r.Defers && r.Op.Kind != known.Remote {
		return stops || r.Success.Same().Answer != engine.No
	}
	return stops && r.Shape != Once
}

// try returns the trial of a failure. One that the code cannot tell from an earlier one is not run.
func (r *Retry) try(o known.Outcome) *Trial {
	if r.Trials[o] = r.standIn(o); r.Trials[o] == nil {
		r.Trials[o] = r.trial(o)
	}
	return r.Trials[o]
}

// standIn returns a trial that has been run and answers for a failure, or nil.
func (r *Retry) standIn(o known.Outcome) *Trial {
	for _, earlier := range slices.Concat([]known.Outcome{o}, r.Op.Transport.Failures) {
		if t := r.Trials[earlier]; t != nil && (earlier == o || t.Alike(t.Outcome, o)) {
			return t
		}
	}
	return nil
}

// Same tells whether two attempts in a row are the same operation. The first may differ from
// the rest, if it sets something up. To differ takes a reason: that they are not proved equal is none.
func (t *Trial) Same() Verdict {
	verdict := No("there is no second attempt", nil)
	for i := 1; i < len(t.Attempts); i++ {
		for _, a := range t.Attempts[i] {
			for _, before := range t.Attempts[i-1] {
				switch {
				case a.Target == before.Target:
					return Yes("the attempts are equal", nil)
				case verdict.Answer == engine.Maybe:
				case t.movedSince(a, before.Epoch):
					verdict = No(moves[a.Moved.How], a.Moved.Site)
				case a.URL != before.URL:
					verdict = No("each turn goes to another address", a.Made)
				default:
					verdict = Unknown("nothing shows that the attempts differ", nil)
				}
			}
		}
	}
	return verdict
}

// comesRound reports whether attempts that differ are at one operation all the same.
// They go round some servers without end, or they wait and tell one server their count.
func (t *Trial) comesRound() bool {
	path := func(a Attempt) string {
		path, _, _ := strings.Cut(a.URL, "?")
		return path
	}
	return Every(t.Again(), func(a Attempt) bool {
		return a.Moved != nil && (a.Moved.How == engine.Element && t.Endless ||
			a.Moved.How == engine.Counted && len(a.Waits) > 0 && a.URL != "" && path(a) == path(t.Attempts[0][0]))
	})
}

// fallsBack reports whether the cycle counts nothing, and makes just one more attempt, which is unlike the first: a GET after a HEAD, say.
func (t *Trial) fallsBack() bool {
	first := t.Attempts[0][0]
	return !t.counts && len(t.Attempts) == 2 && Every(t.Again(), func(a Attempt) bool {
		return a.Target != first.Target || !slices.Equal(a.Methods, first.Methods) || a.Headers != first.Headers && t.Singled && a.Key == nil
	})
}

// movedSince reports whether an attempt goes on to something else. A call that is tried as a whole may well be told its count.
func (t *Trial) movedSince(a Attempt, epoch int) bool {
	return a.Moved != nil && a.Moved.Carried && a.Moved.Epoch >= epoch && (!t.whole || a.Moved.How != engine.Counted)
}

var moves = [...]string{
	engine.Counted: "what each turn sends depends on a counter",
	engine.Edited:  "each turn makes a new name of the last one",
	engine.Element: "each turn takes another element",
	engine.Taken:   "each turn takes the next of something",
	engine.Told:    "each turn is built from the last reply",
}

// Again returns the second attempt, on each path to it.
func (t *Trial) Again() []Attempt {
	if len(t.Attempts) < 2 {
		return nil
	}
	return t.Attempts[1]
}

// accepted reports whether the outcome ends the cycle at once, and without an error.
func (t *Trial) accepted() bool {
	return len(t.Again()) == 0 && slices.ContainsFunc(t.Exits, func(e Exit) bool { return !e.Rejected })
}

// goingOn returns the attempts that follow a success. A reply that the code makes an error of is no
// success, unless that error says a job is pending, or is made whatever the reply and is worth no wait.
func (t *Trial) goingOn() []Attempt {
	regardless := t.Certain && len(waitsOf(t.Again())) == 0
	return slices.DeleteFunc(slices.Clone(t.Again()), func(a Attempt) bool { return a.Rejected && !a.Pending && !regardless })
}

// canFinish reports whether success can end the cycle, as it cannot a worker's or a supervisor's.
func (t *Trial) canFinish() bool {
	told := len(t.Again()) > 0 && slices.ContainsFunc(t.Exits, func(e Exit) bool { return e.ByReply && !e.Stopped && !e.Rejected })
	return (!t.Lingers || told) && (t.drains() || slices.ContainsFunc(t.Exits, func(e Exit) bool { return !e.Stopped || len(t.Again()) == 0 }))
}

// drains reports whether each success takes the cycle on to another item, until there are no more.
func (t *Trial) drains() bool { return t.RunsOut && len(t.Exits) == 0 && t.Same().Answer != engine.Yes }
