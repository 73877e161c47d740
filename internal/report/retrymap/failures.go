package retrymap

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/model"
	"github.com/retrylint/retrylint/internal/sim"
)

// failures are ways in which an operation fails. They are kept as text, so that policies can be compared.
type failures struct {
	names   string // separated by spaces
	summary string // the same, with each whole class as one word
}

var networkFailures = map[model.Outcome]string{
	sim.Refused: "refused", sim.Reset: "reset", sim.TimedOut: "timeout", sim.Truncated: "truncated",
}

// failuresOf returns those that a retry is certain to try again after, or those that it only may.
func failuresOf(r *model.Retry, certain bool) failures {
	var tried, retried []model.Outcome
	for o, t := range r.Trials {
		tried = append(tried, bare(o))
		surely := slices.Contains(r.Outcomes, bare(o)) && r.Trials[bare(o)].Certain
		if slices.Contains(r.Outcomes, o) && (t.Certain || surely) == certain {
			retried = append(retried, bare(o))
		}
	}
	if r.Op.Kind != sim.HTTP && len(retried) > 0 {
		return failures{"error", "error"}
	}
	slices.Sort(retried)
	var names, summary []string
	for _, o := range slices.Compact(retried) {
		word := nameOf(o)
		names = append(names, word)
		if !slices.ContainsFunc(tried, func(p model.Outcome) bool { return classOf(p) == classOf(o) && !slices.Contains(retried, p) }) {
			word = classOf(o)
		}
		summary = append(summary, word)
	}
	return failures{strings.Join(names, " "), strings.Join(slices.Compact(summary), " ")}
}

// bare returns an outcome without its Retry-After.
func bare(o model.Outcome) model.Outcome {
	if o.Hinted() {
		return model.Outcome(o.Status())
	}
	return o
}

func nameOf(o model.Outcome) string {
	if name, ok := networkFailures[o]; ok {
		return name
	}
	return strconv.Itoa(o.Status())
}

func classOf(o model.Outcome) string {
	switch o {
	case sim.Refused, sim.Reset, sim.TimedOut:
		return "network"
	case sim.Truncated:
		return nameOf(o)
	}
	return strconv.Itoa(o.Status()/100) + "xx"
}

// MarshalJSON writes a list of the names.
func (f failures) MarshalJSON() ([]byte, error) {
	return json.Marshal(append([]string{}, strings.Fields(f.names)...))
}
