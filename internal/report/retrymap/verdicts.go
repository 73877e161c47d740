package retrymap

import (
	"slices"

	"github.com/retrylint/retrylint/analyzers/fixeddelay"
	"github.com/retrylint/retrylint/analyzers/keyinloop"
	"github.com/retrylint/retrylint/analyzers/nokey"
	"github.com/retrylint/retrylint/analyzers/notimeout"
	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/report/printable"
	"github.com/retrylint/retrylint/internal/retry"
)

// This file asks the rules, so that the map never contradicts a finding.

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

func keyOf(r *retry.Retry) key {
	if k := r.Request.Key; k != nil {
		if finding.DetectorOf(keyinloop.Analyzer.Name).Retry(r).Answer == engine.Yes {
			return key{keyRenewed, printable.Line(k.Name)}
		}
		return key{keySent, printable.Line(k.Name)}
	}
	switch finding.DetectorOf(nokey.Analyzer.Name).Retry(r).Answer {
	case engine.Yes:
		return key{State: keyMissing}
	case engine.No:
		return key{State: keyNotNeeded}
	}
	return key{State: keyUnknown}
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

type answer string

const (
	yes    answer = "yes"
	no     answer = "no"
	partly answer = "partly"
	unsure answer = "unknown"
)

func jitterOf(r *retry.Retry) answer {
	verdict := finding.DetectorOf(fixeddelay.Analyzer.Name).Retry(r).Answer
	random := r.AnyWait(func(w known.Wait) bool { return w.Random })
	switch {
	case random && verdict == engine.Yes:
		return partly
	case random:
		return yes
	case verdict == engine.Maybe:
		return unsure
	}
	return no // or it needs none, as when the server sets the wait
}

// hangs reports whether nothing limits one attempt, but for the deadlines that are set aside.
func hangs(r *retry.Retry, aside func(known.Deadline) bool) bool {
	if r.Op.Kind != known.Exchange {
		return false
	}
	req := *r.Request
	req.Deadlines = slices.DeleteFunc(slices.Clone(req.Deadlines), aside)
	req.Signalled = req.Signalled || len(req.Deadlines) < len(r.Request.Deadlines) // the context still ends, but not for this attempt
	send := &retry.Send{Op: r.Op}
	send.Request = &req
	return finding.DetectorOf(notimeout.Analyzer.Name).Send(send).Answer == engine.Yes
}
