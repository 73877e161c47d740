package retrymap

import (
	"slices"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
)

// A wait is the pause between attempts, at its longest.
type wait struct {
	First  span   `json:"first"`
	Second span   `json:"second"`        // the same as the first, if there is no third attempt
	Most   span   `json:"most,omitzero"` // the ceiling of those two, if that is all that the code shows of them
	Jitter answer `json:"jitter"`
	Server bool   `json:"server"` // a reply can set it

	dictated bool // nothing but the reply does
}

func waitOf(r *tallied) wait {
	var w wait
	own := slices.DeleteFunc(slices.Clone(r.Outcomes), func(o known.Outcome) bool { return o.Hinted() || dictated(r, o) })
	if len(own) == 0 {
		own, w.dictated = r.Outcomes, true
	}
	capped := false
	for _, o := range own {
		turns := r.Trials[o].Attempts[1:]
		w.First = span{w.First.max(pauseBefore(turns[0]))}
		w.Second = span{w.Second.max(pauseBefore(turns[min(1, len(turns)-1)]))}
		capped = capped || slices.ContainsFunc(r.Waits(o), func(w known.Wait) bool { return !w.Exact && !w.Random && !w.Server })
	}
	if most := w.First.max(w.Second.figure); capped && most.known() {
		w.First, w.Second, w.Most = span{unknown}, span{unknown}, span{most}
	}
	if s := r.Formulas.Wait; s != nil && !w.First.known() {
		w.First = span{w.First.or(s.Name())}
	}
	w.Jitter = jitterOf(r.Retry)
	w.Server = r.AnyWait(func(w known.Wait) bool { return w.Server })
	return w
}

// dictated reports whether the reply alone sets the wait after an outcome.
func dictated(r *tallied, o known.Outcome) bool {
	waits := r.Waits(o)
	return len(waits) > 0 && !slices.ContainsFunc(waits, func(w known.Wait) bool { return !w.Server || w.Random })
}

// pauseBefore returns the longest wait on any of the paths to one attempt.
func pauseBefore(paths []retry.Attempt) (longest figure) {
	for _, a := range paths {
		if a.MayHaveWaited && len(a.Waits) == 0 {
			return unknown
		}
		bySite := map[step]figure{} // one wait is listed once for each length that it can have
		for _, w := range a.Waits {
			at := trailTo(w.Site).last()
			bySite[at] = bySite[at].max(seen(w.Most))
		}
		var sum figure
		for _, f := range bySite {
			sum = sum.plus(f)
		}
		longest = longest.max(sum)
	}
	return longest
}

// waitsUnseen reports whether all the waiting, if there is any, is done by code out of sight.
func (r *tallied) waitsUnseen(o known.Outcome) bool {
	return len(r.Waits(o)) == 0 && slices.ContainsFunc(r.Repeats(o), func(a retry.Attempt) bool { return a.MayHaveWaited })
}

func (w wait) String() string {
	text := w.First.String()
	switch {
	case w.First == span{} && w.Second == span{}:
		text = "none"
	case w.Most != span{}:
		text += ", at most " + w.Most.String()
	case w.First.formula != "" && !w.Second.known():
		text += "..."
	case w.Second.String() != text:
		text += ", " + w.Second.String() + "..."
	}
	if (w.Jitter == yes || w.Jitter == partly) && w.First.known() {
		text = "up to " + text
	}
	switch {
	case w.Server && (w.dictated || text == "none"):
		return "the server's"
	case w.Server:
		return text + " or the server's"
	}
	return text
}
