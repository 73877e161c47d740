package idempotency

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
)

// A problem is a response of the middleware's own, in the form of RFC 9457.
type problem struct {
	status  int
	detail  string
	outcome outcome
}

// An outcome tells the client what became of a key that will not run again.
type outcome string

const (
	open    outcome = ""        // the key may yet run, or is running
	applied outcome = "applied" // its work has had an effect
	unknown outcome = "unknown"
)

var (
	unavailable = problem{http.StatusServiceUnavailable, "the Idempotency-Key cannot be checked now; send the request again", open}
	uncommitted = problem{http.StatusServiceUnavailable, "the request was not completed; send it again with the same Idempotency-Key", open}
	interrupted = problem{http.StatusInternalServerError, "the request was cut short; send it again with the same Idempotency-Key", open}
	broken      = problem{http.StatusInternalServerError, "the request failed after it had taken effect", applied}
	abandoned   = problem{http.StatusInternalServerError, "a request with this Idempotency-Key failed or was cut short, and its outcome is unknown", unknown}
	unanswered  = problem{http.StatusInternalServerError, "a request with this Idempotency-Key has run, but left no response to replay", unknown}
)

// problemOf words an error of admit for the client, who is told nothing of the store.
func problemOf(err error) problem {
	switch {
	case errors.Is(err, ErrInFlight):
		return problem{http.StatusConflict, "a request with this Idempotency-Key is still being processed", open}
	case errors.Is(err, ErrMismatch):
		return problem{http.StatusUnprocessableEntity, "this Idempotency-Key was first used with another request", open}
	case errors.Is(err, ErrAbandoned):
		return abandoned
	case errors.Is(err, ErrNoResult):
		return broken
	}
	return unavailable
}

func (p problem) response() (http.Header, []byte) {
	header := http.Header{"Content-Type": {"application/problem+json"}}
	if p.status == http.StatusConflict || p.status == http.StatusServiceUnavailable {
		header.Set("Retry-After", "1")
	}
	if p.outcome != open {
		header.Set("X-Should-Retry", "false") // retrykit and several SDKs obey it
	}
	body, _ := json.Marshal(struct { // strings and a number cannot fail
		Title   string  `json:"title"`
		Status  int     `json:"status"`
		Detail  string  `json:"detail"`
		Outcome outcome `json:"outcome,omitempty"`
	}{http.StatusText(p.status), p.status, p.detail, p.outcome})
	return header, append(body, '\n')
}

func (p problem) send(w http.ResponseWriter) {
	header, body := p.response()
	maps.Copy(w.Header(), header)
	respond(w, p.status, body)
}

func (p problem) encode() []byte {
	header, body := p.response()
	return encode(body, p.status, header, anyField)
}
