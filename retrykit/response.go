package retrykit

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// failureOfResponse judges a response with a status of 400 or more. A key is
// known if the server may have met it before this attempt.
func failureOfResponse(resp *http.Response, keyKnown bool) failure {
	f := failure{err: WithStatus(resp, fmt.Errorf("HTTP status %d", resp.StatusCode))}
	f.status, f.asked = resp.StatusCode, askedWait(resp.Header, time.Now())
	worthwhile := Retryable(f.status)
	switch f.status {
	case http.StatusTooManyRequests, http.StatusMisdirectedRequest:
		f.effect, worthwhile = unapplied, true
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout, 520, 524:
		f.effect = mayBeRunning // a proxy may have stopped waiting for it
	case http.StatusForbidden, http.StatusRequestEntityTooLarge:
		worthwhile = resp.Header.Get("Retry-After") != "" // a limit that will be lifted
	case http.StatusConflict:
		if keyKnown {
			f.effect = keyInUse
		}
		worthwhile = f.effect == keyInUse || resp.Header.Get("Retry-After") != ""
	}
	if advice, given := flag(resp.Header, "Stripe-Should-Retry", "X-Should-Retry"); given {
		worthwhile = advice
	}
	// A saved failure comes back the same, however often it is asked for.
	replayed, _ := flag(resp.Header, "Idempotency-Replay", "Idempotent-Replayed")
	if replayed || !worthwhile {
		f.final = NotRetryable
	}
	return f
}

// flag returns the first of the named headers that says true or false.
func flag(header http.Header, names ...string) (value, given bool) {
	for _, name := range names {
		if value, err := strconv.ParseBool(strings.TrimSpace(header.Get(name))); err == nil {
			return value, true
		}
	}
	return false, false
}
