package retrymap

import (
	"slices"

	"github.com/retrylint/retrylint/internal/finding/phrase"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/report/printable"
)

// A policy is what one retry does, apart from the retries that it runs.
type policy struct {
	Place     place    `json:"place"`
	Operation string   `json:"operation"`
	Attempts  figure   `json:"attempts"`
	Wait      wait     `json:"wait"`
	Timeout   span     `json:"timeout"`           // of one attempt
	Deadline  span     `json:"deadline,omitzero"` // of all of them, if one is seen
	Key       key      `json:"key"`
	Retried   failures `json:"retried"`
	Perhaps   failures `json:"perhapsRetried"` // as something out of sight decides
}

func policyOf(r *tallied, at place) policy {
	timeout, deadline := limitsOf(r)
	p := policy{
		Place:     at,
		Operation: printable.Line(phrase.Operation(r.Op, r.Request)),
		Attempts:  counted(r, r.Worst.Attempts),
		Wait:      waitOf(r),
		Timeout:   span{timeout},
		Key:       keyOf(r),
		Retried:   failuresOf(r, true),
		Perhaps:   failuresOf(r, false),
	}
	if deadline.known() {
		p.Deadline = span{deadline}
	}
	return p
}

// A key says how an operation is told from its repeats.
type key struct {
	State keyState `json:"state"`
	Name  string   `json:"name,omitempty"`
}

type keyState string

const (
	keySent      keyState = "sent"
	keyRenewed   keyState = "renewed"
	keyMissing   keyState = "none"
	keyNotNeeded keyState = "not needed"
	keyUnknown   keyState = "unknown"
)

func keyOf(r *tallied) key {
	switch req := r.Request; {
	case r.Op.Transport == known.Opaque:
		return key{State: keyUnknown}
	case req.Key != nil && slices.ContainsFunc(r.Outcomes, r.RenewsKey):
		return key{keyRenewed, printable.Line(req.Key.Name)}
	case req.Key != nil:
		return key{keySent, printable.Line(req.Key.Name)}
	case len(req.Methods) > 0 && !req.Writes() || req.Conditional || req.Harmless:
		return key{State: keyNotNeeded}
	case req.Unsure || len(req.Methods) == 0:
		return key{State: keyUnknown}
	}
	return key{State: keyMissing}
}

func (k key) String() string {
	switch k.State {
	case keySent:
		return k.Name
	case keyRenewed:
		return k.Name + ", new each attempt"
	}
	return string(k.State)
}

// counted converts one of a retry's counts.
func counted(r *tallied, count float64) figure {
	if slices.ContainsFunc(r.Outcomes, func(o known.Outcome) bool { return r.Trials[o].Endless }) {
		return unlimited
	}
	return seen(count)
}
