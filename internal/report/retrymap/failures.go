package retrymap

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
)

// failures are ways in which an operation fails. They are kept as text, so that policies can be compared.
type failures struct {
	names   string // separated by spaces
	summary string // the same, with each whole class as one word
}

// failuresOf returns those that a retry is certain to try again after, or those that it only may.
func failuresOf(r *tallied, certain bool) failures {
	retried := func(o known.Outcome) bool {
		return slices.ContainsFunc(r.Outcomes, func(p known.Outcome) bool {
			return p.With(known.NoHint) == o && (r.Surely(p) || r.Surely(o)) == certain
		})
	}
	tried := slices.DeleteFunc(slices.Clone(r.Op.Transport.Failures), func(o known.Outcome) bool { return o.Hinted() || r.Trials[o] == nil })
	var names, summary []string
	for _, o := range tried {
		if !retried(o) {
			continue
		}
		word := o.Label
		names = append(names, word)
		if !slices.ContainsFunc(tried, func(p known.Outcome) bool { return familyOf(p) == familyOf(o) && !retried(p) }) {
			word = familyOf(o)
		}
		summary = append(summary, word)
	}
	return failures{strings.Join(names, " "), strings.Join(slices.Compact(summary), " ")}
}

// familyOf returns the word for an outcome and all its kin.
func familyOf(o known.Outcome) string {
	switch {
	case o == known.Refused || o == known.Reset || o == known.TimedOut:
		return "network"
	case o.Label == strconv.Itoa(o.Status):
		return o.Label[:1] + "xx"
	}
	return o.Label
}

// MarshalJSON writes a list of the names.
func (f failures) MarshalJSON() ([]byte, error) {
	return json.Marshal(append([]string{}, strings.Fields(f.names)...))
}
