package retrykit_test

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/retrylint/retrylint/retrykit"
	"github.com/retrylint/retrylint/retrykit/retrytest"
)

var conflict = retrytest.Status(http.StatusConflict)

func TestSlowKeyedWriteIsWaitedOut(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		for name, options := range map[string][]retrykit.Option{
			"defaults":      nil,
			"one retry":     {retrykit.WithAttempts(2), retrykit.WithBudget(0, 1), retrykit.WithBreaker(2, time.Hour)},
			"short backoff": {retrykit.WithBackoff(time.Millisecond, time.Millisecond)},
		} {
			for _, step := range []retrytest.Step{ok, ok.RetryAfter("1")} {
				r := w.start(t, ok.Slow(2*time.Minute), step)
				got := send(r.client(options...), r.post("k", "a"))
				assert.Equal(t, http.StatusOK, got.status, name)
				assert.Equal(t, 1, r.Work(), name)
				assert.Less(t, len(r.attempts()), 150, name)
			}
		}
	})
}

func TestWaitingOutEnds(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, retrytest.Status(http.StatusGatewayTimeout), conflict)
		got := send(r.client(retrykit.WithAttempts(2)), r.post("k", "a"))
		assert.Equal(t, http.StatusConflict, got.status)
		assert.Equal(t, retrykit.OutOfAttempts, got.why)
		assert.InDelta(t, 136, got.took.Seconds(), 16)

		r = w.start(t, retrytest.Drop(), conflict)
		assert.Equal(t, retrykit.OutOfTime, send(r.client(), within(t, time.Minute, r.post("k", "a"))).why)
	})
}

func TestConflictUnderANewKeyIsFinal(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, conflict, retrytest.LoseReply(), conflict, ok)
		client := r.client(retrykit.WithAutoKey())
		assert.Equal(t, retrykit.NotRetryable, send(client, r.post("", "a")).why)
		assert.Equal(t, http.StatusOK, send(client, r.post("", "a")).status)
	})
}

func TestHeadersThatDecideARetry(t *testing.T) {
	const get, write, keyed = "GET", "POST", "keyed POST"
	for _, test := range []struct {
		request     string
		status      int
		name, value string
		requests    int
		why         retrykit.Reason
	}{
		{keyed, 409, "", "", 4, retrykit.OutOfAttempts},
		{keyed, 409, "Retry-After", "1", 4, retrykit.OutOfAttempts},
		{keyed, 409, "Idempotency-Replay", "true", 1, retrykit.NotRetryable},
		{keyed, 409, "Idempotent-Replayed", "true", 1, retrykit.NotRetryable},
		{keyed, 500, "Idempotency-Replay", "true", 1, retrykit.NotRetryable},
		{keyed, 503, "Idempotent-Replayed", "true", 1, retrykit.NotRetryable},
		{keyed, 500, "Idempotency-Replay", "false", 4, retrykit.OutOfAttempts},
		{keyed, 413, "Retry-After", "1", 4, retrykit.OutOfAttempts},
		{keyed, 413, "", "", 1, retrykit.NotRetryable},
		{keyed, 409, "Stripe-Should-Retry", "false", 1, retrykit.NotRetryable},
		{keyed, 500, "Stripe-Should-Retry", "false", 1, retrykit.NotRetryable},
		{keyed, 400, "Stripe-Should-Retry", "true", 4, retrykit.OutOfAttempts},
		{write, 409, "", "", 1, retrykit.NotRetryable},
		{write, 409, "Retry-After", "1", 1, retrykit.UnsafeWrite},
		{write, 500, "x-should-retry", "true", 1, retrykit.UnsafeWrite},
		{write, 529, "", "", 1, retrykit.UnsafeWrite},
		{write, 421, "", "", 4, retrykit.OutOfAttempts},
		{get, 409, "Retry-After", "1", 4, retrykit.OutOfAttempts},
		{get, 409, "Stripe-Should-Retry", "true", 4, retrykit.OutOfAttempts},
		{get, 403, "Retry-After", "1", 4, retrykit.OutOfAttempts},
		{get, 404, "Retry-After", "1", 1, retrykit.NotRetryable},
		{get, 501, "x-should-retry", "true", 4, retrykit.OutOfAttempts},
		{get, 503, "x-should-retry", "false", 1, retrykit.NotRetryable},
		{get, 503, "x-should-retry", "perhaps", 4, retrykit.OutOfAttempts},
	} {
		synctest.Test(t, func(t *testing.T) {
			requests := 0
			client := clientOver(roundTripFunc(func(*http.Request) (*http.Response, error) {
				requests++
				return &http.Response{StatusCode: test.status, Header: http.Header{http.CanonicalHeaderKey(test.name): {test.value}}}, nil
			}))
			req := newRequest(t, http.MethodPost, handlerURL, nil)
			switch test.request {
			case get:
				req.Method = http.MethodGet
			case keyed:
				req.Header.Set("Idempotency-Key", "k")
			}
			assert.Equal(t, test.why, send(client, req).why, test)
			assert.Equal(t, test.requests, requests, test)
		})
	}
}
