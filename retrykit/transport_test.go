package retrykit_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/retrykit"
	"github.com/retrylint/retrylint/retrykit/retrytest"
)

func TestRetriesUntilSuccess(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, unavailable, unavailable, ok)
		var seen []retrykit.Retry
		got := send(r.client(retrykit.WithHook(func(retry retrykit.Retry) { seen = append(seen, retry) })), r.get())

		assert.Equal(t, http.StatusOK, got.status)
		assert.Empty(t, got.why)
		require.Len(t, seen, 2)
		for i, retry := range seen {
			assert.Equal(t, i+1, retry.Attempt)
			assert.Equal(t, r.gaps()[i], retry.Wait)
			assert.Less(t, retry.Wait, 500*time.Millisecond<<i)
			assert.Equal(t, http.StatusServiceUnavailable, retry.Status)
			assert.EqualError(t, retry.Err, "HTTP status 503")
			assert.Equal(t, r.URL, retry.Request.URL.String())
		}
	})
}

func TestWhichStatusesAreRetried(t *testing.T) {
	retried := []int{408, 421, 425, 429, 500, 502, 503, 504, 522, 529}
	eachWire(t, func(t *testing.T, w wire) {
		for _, status := range append([]int{400, 401, 403, 404, 409, 422, 501, 505}, retried...) {
			r := w.start(t, retrytest.Status(status))
			got := send(r.client(), r.get())

			assert.Equal(t, status, got.status)
			assert.Contains(t, got.body, strconv.Quote(http.StatusText(status)), "the last response is handed over unread")
			if slices.Contains(retried, status) {
				assert.Len(t, r.attempts(), 4, status)
				assert.Equal(t, retrykit.OutOfAttempts, got.why)
			} else {
				assert.Len(t, r.attempts(), 1, status)
				assert.Equal(t, retrykit.NotRetryable, got.why)
			}
		}
	})
}

func TestNoValueMeansForEver(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		for n, want := range map[int]int{-1: 1, 0: 1, 1: 1, 100: 100} {
			r := w.start(t, unavailable)
			send(r.client(retrykit.WithAttempts(n), retrykit.WithoutBudget(), retrykit.WithBackoff(0, -1)), r.get())
			assert.Len(t, r.attempts(), want)
			for _, gap := range r.gaps() {
				assert.True(t, gap > 0 && gap < 30*time.Second, gap)
			}
		}
	})
}

// On reused connections net/http replays a GET by itself, which counts.
func TestTransportErrorsAreRetried(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, retrytest.Drop())
		got := send(r.client(), r.get())

		var gaveUp *retrykit.Error
		require.ErrorAs(t, got.err, &gaveUp)
		assert.Equal(t, retrykit.OutOfAttempts, gaveUp.Reason)
		assert.Equal(t, 4, gaveUp.Attempts)
		assert.ErrorContains(t, got.err, "gave up after attempt 4 (no attempts are left): "+gaveUp.Err.Error())
		assert.Len(t, r.attempts(), 4)
	})
}

func TestPermanentErrorsAreNotRetried(t *testing.T) {
	secure := httptest.NewUnstartedServer(http.NotFoundHandler())
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	plain := retrytest.NewServer()
	defer plain.Close()
	badHeader := newRequest(t, http.MethodGet, plain.URL, nil)
	badHeader.Header.Set("Name", "line\nbreak")

	for name, req := range map[string]*http.Request{
		"unknown authority": newRequest(t, http.MethodGet, secure.URL, nil),
		"not TLS":           newRequest(t, http.MethodGet, strings.Replace(plain.URL, "http", "https", 1), nil),
		"scheme":            newRequest(t, http.MethodGet, strings.Replace(plain.URL, "http", "ftp", 1), nil),
		"no host":           newRequest(t, http.MethodGet, "http:///path", nil),
		"header":            badHeader,
	} {
		var gaveUp *retrykit.Error
		require.ErrorAs(t, send(retrykit.NewClient(), req).err, &gaveUp, name)
		assert.Equal(t, retrykit.NotRetryable, gaveUp.Reason, name)
		assert.Equal(t, 1, gaveUp.Attempts, name)
	}

	for _, err := range []error{retrykit.Permanent(io.ErrClosedPipe), nil} {
		broken := roundTripFunc(func(*http.Request) (*http.Response, error) { return nil, err })
		assert.Equal(t, retrykit.NotRetryable, send(clientOver(broken), badHeader).why)
	}
}

func TestHTTP2OverTLS(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if requests.Add(1) < 4 {
			panic(http.ErrAbortHandler)
		}
		body, _ := io.ReadAll(req.Body)
		_, _ = fmt.Fprint(w, req.Proto, " ", string(body))
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()

	client := clientOver(server.Client().Transport, retrykit.WithBackoff(time.Millisecond, 0))
	assert.Equal(t, "HTTP/2.0 a", send(client, newRequest(t, http.MethodPut, server.URL, strings.NewReader("a"))).body)
}

func TestRetryAfterReplacesTheBackoff(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, throttled.RetryAfter("7"), ok)
		assert.Equal(t, http.StatusOK, send(r.client(), r.get()).status)
		assert.GreaterOrEqual(t, r.gaps()[0], 7*time.Second)

		r = w.start(t, throttled.RetryAfter("soon"), ok)
		assert.Equal(t, http.StatusOK, send(r.client(), r.get()).status)
		assert.Less(t, r.gaps()[0], 500*time.Millisecond)
	})
}

func TestRetryAfterIsSpread(t *testing.T) {
	for value, span := range map[string][2]time.Duration{
		"8": {8000, 10000}, "30": {30000, 37500},
	} {
		synctest.Test(t, func(t *testing.T) {
			client := clientOver(roundTripFunc(func(*http.Request) (*http.Response, error) {
				return &http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {value}}}, nil
			}), retrykit.WithAttempts(2), retrykit.WithoutBudget())
			get := newRequest(t, http.MethodGet, handlerURL, nil)
			assertSpans(t, span[0]*time.Millisecond, span[1]*time.Millisecond, func() time.Duration { return send(client, get).took })
		})
	}
}

func TestSpreadDoesNotCostARetry(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, throttled.RetryAfter("20"), ok)
		assert.Equal(t, http.StatusOK, send(r.client(), within(t, 20*time.Second+time.Millisecond, r.get())).status)
	})
}

func TestRetryAfterIsNeverUndercut(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, throttled.RetryAfter("60"), throttled.RetryAfter("61"), ok)
		got := send(r.client(retrykit.WithBackoff(0, time.Minute)), r.get())
		assert.Equal(t, http.StatusTooManyRequests, got.status)
		assert.Equal(t, retrykit.WaitTooLong, got.why)
		require.Len(t, r.attempts(), 2)
		assert.GreaterOrEqual(t, r.gaps()[0], time.Minute)

		for _, asked := range []string{"31", "3600", "99999999999999999999", "Fri, 31 Dec 9999 23:59:59 GMT"} {
			r = w.start(t, throttled.RetryAfter(asked), ok)
			assert.Equal(t, retrykit.WaitTooLong, send(r.client(), r.get()).why, asked)
			assert.Len(t, r.attempts(), 1, asked)
		}
	})
}

func TestCancellationEndsAWait(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, unavailable.RetryAfter("20"))
		ctx, cancel := context.WithCancelCause(t.Context())
		time.AfterFunc(time.Second, func() { cancel(io.ErrClosedPipe) })
		got := send(r.client(), r.get().WithContext(ctx))

		assert.Equal(t, time.Second, got.took)
		assert.Equal(t, retrykit.Canceled, got.why)
		assert.ErrorIs(t, got.err, context.Canceled)
		assert.ErrorIs(t, got.err, io.ErrClosedPipe)
		assert.Equal(t, http.StatusServiceUnavailable, retrykit.StatusOf(got.err))
		assert.ErrorIs(t, send(r.client(), r.get().WithContext(ctx)).err, io.ErrClosedPipe, "before any attempt")
	})
}

func TestRequestCancelEndsTheCall(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		for _, step := range []retrytest.Step{retrytest.Hang(), unavailable.RetryAfter("20")} {
			r := w.start(t, step)
			req, stop := r.get(), make(chan struct{})
			req.Cancel = stop //nolint:staticcheck // deprecated, but in use
			time.AfterFunc(time.Second, func() { close(stop) })
			got := send(r.client(), req)
			assert.Equal(t, retrykit.Canceled, got.why)
			assert.Equal(t, time.Second, got.took)
			assert.Len(t, r.attempts(), 1)
		}
	})
}

func TestWaitPastTheDeadlineIsNotBegun(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, unavailable.RetryAfter("6"))
		got := send(r.client(), within(t, 10*time.Second, r.get()))
		assert.InDelta(t, 6.75, got.took.Seconds(), 0.75)
		assert.Equal(t, http.StatusServiceUnavailable, got.status)
		assert.Equal(t, retrykit.OutOfTime, got.why)
	})
}

func TestDeadlineDuringAnAttempt(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, retrytest.Hang())
		got := send(r.client(), within(t, time.Second, r.get()))
		assert.Equal(t, retrykit.OutOfTime, got.why)
		assert.ErrorIs(t, got.err, context.DeadlineExceeded)
		assert.Len(t, r.attempts(), 1)
	})
}

func TestEachAttemptTimesOut(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, retrytest.Hang())
		got := send(r.client(retrykit.WithTimeout(0)), r.get())

		var timeout net.Error
		require.ErrorAs(t, got.err, &timeout)
		assert.True(t, timeout.Timeout())
		assert.Equal(t, retrykit.OutOfAttempts, got.why)
		assert.Len(t, r.attempts(), 4)
		assert.InDelta(t, 30.25, r.gaps()[0].Seconds(), 0.25)
	})
}

func TestReasonStaysWithItsResponse(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, retrytest.Status(http.StatusNotFound), ok)
		client := r.client()
		client.Timeout = time.Hour
		resp, err := client.Do(r.get())
		require.NoError(t, err)
		require.NoError(t, resp.Body.Close())
		assert.Equal(t, retrykit.NotRetryable, retrykit.Why(resp, nil))

		assert.Empty(t, send(r.client(), r.get().WithContext(context.WithoutCancel(resp.Request.Context()))).why)
	})
}

func TestDiscardedResponsesKeepTheirConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := retrytest.Config{InMemory: true}.Start(unavailable)
		defer s.Close()
		send(clientOver(s.Client().Transport), newRequest(t, http.MethodGet, s.URL, nil))
		assert.Equal(t, 1, s.Attempts()[3].Conn)
	})
}

func TestDrainingIsBounded(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		for _, pause := range []time.Duration{0, 100 * time.Millisecond} {
			var requests atomic.Int32
			transport := w.serve(t, func(w http.ResponseWriter, req *http.Request) {
				if requests.Add(1) > 1 {
					return
				}
				w.WriteHeader(http.StatusServiceUnavailable)
				for retrykit.Sleep(req.Context(), pause) == nil && flush(w, strings.Repeat("x", 1024)) == nil {
					continue
				}
			})
			got := send(clientOver(transport), newRequest(t, http.MethodGet, handlerURL, nil))
			assert.Equal(t, http.StatusOK, got.status)
			assert.Less(t, got.took, time.Second)
		}
	})
}

func TestCloseIdleConnections(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := retrytest.Config{InMemory: true}.Start()
		defer s.Close()
		clients := []*http.Client{clientOver(s.Client().Transport), retrykit.Bounded(s.Client()), retrykit.Keyed("k", s.Client()), s.Client()}
		for i, client := range clients {
			send(client, newRequest(t, http.MethodGet, s.URL, nil))
			assert.Equal(t, i+1, s.Attempts()[i].Conn)
			client.CloseIdleConnections()
		}
	})
}
