package retrykit_test

import (
	"context"
	"io"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/retrykit"
	"github.com/retrylint/retrylint/retrykit/retrytest"
)

func TestOutageAddsATenthAtMost(t *testing.T) {
	const calls, floor = 10_000, 10
	synctest.Test(t, func(t *testing.T) {
		r := wire{}.start(t, unavailable)
		client := r.client()
		for range calls {
			require.Equal(t, http.StatusServiceUnavailable, send(client, r.get()).status)
		}
		requests := len(r.attempts())
		t.Logf("%d calls made %d requests", calls, requests)
		assert.LessOrEqual(t, requests, calls*11/10+floor)
		assert.Greater(t, requests, calls*21/20, "the budget should be used")
	})
}

func TestBudgetHoldsAtAnyPace(t *testing.T) {
	const calls, floor = 10_000, 10
	for _, latency := range []time.Duration{time.Millisecond, 200 * time.Millisecond, 20 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			policy, attempts := retrykit.NewPolicy(), 0
			for range calls {
				_, _ = retrykit.Do(t.Context(), policy, func(context.Context) (int, error) {
					time.Sleep(latency)
					attempts++
					return 0, io.EOF
				})
			}
			assert.LessOrEqual(t, attempts, calls*11/10+floor, latency)
		})
	}
}

func TestBudgetHoldsForConcurrentCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		policy := retrykit.NewPolicy()
		var attempts atomic.Int64
		var calls sync.WaitGroup
		for range 1000 {
			calls.Go(func() {
				_, _ = retrykit.Do(t.Context(), policy, func(context.Context) (int64, error) { return attempts.Add(1), io.EOF })
			})
		}
		calls.Wait()
		assert.EqualValues(t, 1100, attempts.Load())
	})
}

func TestFloorComesBackWithTimeAndSuccess(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, slices.Concat(
			slices.Repeat([]retrytest.Step{unavailable}, 4), []retrytest.Step{ok},
			slices.Repeat([]retrytest.Step{unavailable}, 3), []retrytest.Step{ok, unavailable},
		)...)
		client := r.client(retrykit.WithBudget(10, 2), retrykit.WithBackoff(1, 1))
		requestsAfter := func(d time.Duration) int {
			time.Sleep(d)
			before := len(r.attempts())
			assert.Equal(t, retrykit.OutOfBudget, send(client, r.get()).why)
			return len(r.attempts()) - before
		}
		assert.Equal(t, 3, requestsAfter(0), "the floor")
		assert.Equal(t, 1, requestsAfter(time.Hour), "time alone")
		require.Equal(t, http.StatusOK, send(client, r.get()).status)
		assert.Equal(t, 3, requestsAfter(0))
		require.Equal(t, http.StatusOK, send(client, r.get()).status)
		assert.Equal(t, 1, requestsAfter(9*time.Second), "success alone")
		assert.Equal(t, 3, requestsAfter(time.Second))
	})
}

func TestReplaysOfAGetSpendTheBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := wire{}.start(t, retrytest.Drop(), retrytest.Drop(), ok, unavailable)
		client := r.client(retrykit.WithBudget(0, 2))
		assert.Equal(t, http.StatusOK, send(client, r.get()).status)
		assert.Equal(t, retrykit.OutOfBudget, send(client, r.get()).why)
		assert.Len(t, r.attempts(), 4)
	})
}

func TestInnerRequestsAreNoRetries(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		tokens, r := w.start(t, ok), w.start(t, ok, ok, unavailable, ok)
		client := clientOver(roundTripFunc(func(req *http.Request) (*http.Response, error) {
			require.NoError(t, send(tokens.Client(), tokens.get().WithContext(req.Context())).err)
			return r.RoundTrip(req)
		}), retrykit.WithBudget(0, 1), retrykit.WithAttempts(2))
		for range 3 {
			assert.Equal(t, http.StatusOK, send(client, r.get()).status)
		}
	})
}

func TestBreakerOpensProbesAndCloses(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, unavailable, unavailable, ok, unavailable, ok.Slow(time.Second), unavailable, ok)
		client := r.client(retrykit.WithBreaker(2, time.Minute))
		assertRefused := func() {
			t.Helper()
			assert.ErrorContains(t, send(client, r.get()).err, "not attempted: the circuit breaker is open")
		}

		got := send(client, r.get())
		assert.Equal(t, http.StatusServiceUnavailable, got.status)
		assert.Equal(t, retrykit.CircuitOpen, got.why)
		assertRefused()
		otherHost := newRequest(t, http.MethodGet, "http://localhost:0", nil)
		assert.Equal(t, http.StatusOK, send(client, otherHost).status)
		assertRefused()

		time.Sleep(time.Minute)
		assert.Equal(t, http.StatusServiceUnavailable, send(client, r.get()).status, "a probe that fails")
		assertRefused()

		time.Sleep(time.Minute)
		probe := make(chan result)
		go func() { probe <- send(client, r.get()) }()
		synctest.Wait()
		assertRefused()
		assert.Equal(t, http.StatusOK, (<-probe).status)

		assert.Equal(t, http.StatusOK, send(client, r.get()).status, "closed, it retries again")
		assert.Len(t, r.attempts(), 7)
	})
}

func TestBreakerIgnoresTheCallersFaults(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, retrytest.Status(http.StatusNotFound), retrytest.Hang(), ok)
		client := r.client(retrykit.WithBreaker(1, time.Minute))
		assert.Equal(t, retrykit.NotRetryable, send(client, r.get()).why)
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		assert.Equal(t, retrykit.Canceled, send(client, r.get().WithContext(ctx)).why)
		assert.Equal(t, http.StatusOK, send(client, r.get()).status)

		unreadable := newRequest(t, http.MethodPut, r.URL, iotest.ErrReader(io.ErrNoProgress))
		assert.ErrorIs(t, send(client, unreadable).err, io.ErrNoProgress)
		assert.Equal(t, http.StatusOK, send(client, r.get()).status)
	})
}

func TestBreakerForgetsOldFailures(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, unavailable)
		client := r.client(retrykit.WithBreaker(2, time.Minute), retrykit.WithAttempts(1))
		for range 3 {
			assert.Equal(t, http.StatusServiceUnavailable, send(client, r.get()).status)
			assert.Equal(t, retrykit.OutOfAttempts, send(client, r.get()).why)
			assert.Equal(t, retrykit.CircuitOpen, send(client, r.get()).why)
			time.Sleep(time.Hour)
		}
	})
}
