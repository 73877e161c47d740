package retrymap

import (
	"github.com/retrylint/retrylint/internal/finding/phrase"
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
		Operation: printable.Line(phrase.Operation(r.own.Op, r.own.Request)),
		Attempts:  r.attempts(),
		Wait:      waitOf(r),
		Timeout:   span{timeout},
		Key:       keyOf(r.Retry),
		Retried:   failuresOf(r, true),
		Perhaps:   failuresOf(r, false),
	}
	if deadline.known() {
		p.Deadline = span{deadline}
	}
	return p
}
