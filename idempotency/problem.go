package idempotency

import (
	"encoding/json"
	"errors"
	"net/http"
)

// A problem is a refusal, in the form of RFC 9457.
type problem struct {
	status int
	detail string
}

var (
	unavailable = problem{http.StatusServiceUnavailable, "the Idempotency-Key cannot be checked now; send the request again"}
	unfinished  = problem{http.StatusServiceUnavailable, "the request was not completed; send it again with the same Idempotency-Key"}
	broken      = problem{http.StatusInternalServerError, "the request failed after it had taken effect"}
)

// problemOf words an error of admit for the client, who is told nothing of the store.
func problemOf(err error) problem {
	switch {
	case errors.Is(err, ErrInFlight):
		return problem{http.StatusConflict, "a request with this Idempotency-Key is still being processed"}
	case errors.Is(err, ErrMismatch):
		return problem{http.StatusUnprocessableEntity, "this Idempotency-Key was first used with another request"}
	case errors.Is(err, ErrAbandoned):
		return problem{http.StatusInternalServerError, "a request with this Idempotency-Key was cut short, and its outcome is unknown"}
	}
	return unavailable
}

func (p problem) result() result {
	header := http.Header{"Content-Type": {"application/problem+json"}}
	if p.status == http.StatusConflict || p.status == http.StatusServiceUnavailable {
		header.Set("Retry-After", "1")
	}
	body, _ := json.Marshal(struct { // strings and a number cannot fail
		Title  string `json:"title"`
		Status int    `json:"status"`
		Detail string `json:"detail"`
	}{http.StatusText(p.status), p.status, p.detail})
	return result{p.status, header, append(body, '\n')}
}

func (p problem) send(w http.ResponseWriter) { p.result().send(w) }

func (p problem) encode() []byte {
	r := p.result()
	return encode(r.body, r.status, r.header, func(string) bool { return true })
}
