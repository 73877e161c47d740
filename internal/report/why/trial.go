package why

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
)

// trials tells what happens on each outcome, attempt by attempt. Outcomes that fare alike share a line.
func (e *explanation) trials(r *retry.Retry) {
	e.line(3, "%s: %s", r.Success.Outcome.Label, narrate(r, r.Success))
	var stories []string
	labels, told := map[string][]string{}, map[*retry.Trial]string{}
	for _, o := range r.Failures() {
		if t := r.Trials[o]; t != nil {
			if told[t] == "" {
				told[t] = narrate(r, t)
			}
			c := told[t]
			if labels[c] == nil {
				stories = append(stories, c)
			}
			if !o.Hinted() || !slices.Contains(labels[c], o.Label) {
				labels[c] = append(labels[c], label(o))
			}
		}
	}
	for _, c := range stories {
		e.line(3, "%s: %s", strings.Join(labels[c], ", "), c)
	}
}

func label(o known.Outcome) string {
	switch {
	case o == known.Reset:
		return "reply lost"
	case o.Hint == known.ShortHint:
		return o.Label + " with Retry-After"
	case o.Hint == known.LongHint:
		return o.Label + " with a Retry-After of a day"
	}
	return o.Label
}

// narrate spells one trial: "wait 200ms; POST again, no key; wait 400ms; POST again, no key; gives up after 3 attempts".
func narrate(r *retry.Retry, t *retry.Trial) string {
	if len(t.Again()) == 0 {
		return "stops"
	}
	var steps []string
	for i, paths := range t.Attempts[1:] {
		steps = append(steps, pause(paths), again(t.Attempts[i][0], paths[0]))
	}
	steps = append(steps, ending(r, t))
	if !t.Certain {
		return "perhaps: " + strings.Join(steps, "; ")
	}
	return strings.Join(steps, "; ")
}

// ending spells what follows the attempts that a trial has recorded.
func ending(r *retry.Retry, t *retry.Trial) string {
	if t.Endless {
		return "and so on, for ever"
	}
	var text string
	switch attempts := r.Count(t.Outcome).Attempts; {
	case math.IsInf(attempts, 0) && t.End.Stopped:
		text = "and so on, until it is stopped"
	case math.IsInf(attempts, 0):
		text = "and so on, until a test ends it"
	case int(attempts) > len(t.Attempts):
		text = fmt.Sprintf("and so on, up to %v attempts", attempts)
	default:
		text = fmt.Sprintf("gives up after %v attempts", attempts)
	}
	return retry.Verdict{Reason: text, Where: t.End.Site}.String()
}

// pause spells the waits on any of the paths to an attempt.
func pause(paths []retry.Attempt) string {
	var waits []string
	for _, a := range paths {
		for _, w := range a.Waits {
			waits = append(waits, wait(w))
		}
		if len(a.Waits) == 0 && a.MayHaveWaited {
			waits = append(waits, "perhaps a wait out of sight")
		}
	}
	slices.Sort(waits)
	return cmp.Or(strings.Join(slices.Compact(waits), " or "), "no wait")
}

func wait(w known.Wait) string {
	text := "wait"
	switch {
	case w.Limiter:
		return "wait for a rate limiter"
	case w.Exact:
		text += " " + phrase.Duration(w.Most)
	case !math.IsInf(w.Most, 0):
		text += " up to " + phrase.Duration(w.Most)
	case !w.Server && !w.Hidden && !w.Random:
		text += " as a setting says"
	}
	switch {
	case w.Random:
		text += " with jitter"
	case w.Server:
		text += " as the server asks"
	case w.Hidden:
		text += " as code out of sight says"
	}
	return text
}

func again(before, a retry.Attempt) string {
	text := cmp.Or(strings.Join(a.Methods, "/"), "call") + " again"
	switch {
	case a.Key != nil && before.Key != nil && (a.Key.Epoch != before.Key.Epoch || a.Key.ID != before.Key.ID && !a.Key.Hidden):
		text += ", new key"
	case a.Key != nil:
		text += ", same key"
	case a.Writes() && !a.Unsure:
		text += ", no key"
	}
	if a.Spent {
		text += ", body used up"
	}
	return text
}
