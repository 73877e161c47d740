package retrykit_test

import (
	"context"
	"io"
	"net/http"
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

var (
	ok          = retrytest.Status(http.StatusOK)
	unavailable = retrytest.Status(http.StatusServiceUnavailable)
	throttled   = retrytest.Status(http.StatusTooManyRequests)
)

// A wire is one of the ways in which net/http can carry a request.
type wire struct {
	name         string
	http2, fresh bool
}

// eachWire runs test on each wire, in a synctest bubble: the clock is fake, and
// a goroutine that is left behind fails the test.
func eachWire(t *testing.T, test func(*testing.T, wire)) {
	for _, w := range []wire{{name: "fresh", fresh: true}, {name: "reused"}, {name: "http2", http2: true}} {
		t.Run(w.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { test(t, w) })
		})
	}
}

// A rig is a scripted server, and a transport to it that checks that every
// response body gets closed.
type rig struct {
	*retrytest.Server
	t    *testing.T
	warm int // the requests that only opened connections
	open atomic.Int64
}

func (w wire) start(t *testing.T, script ...retrytest.Step) *rig {
	return w.startWith(t, retrytest.Config{}, script...)
}

// startWith leaves idle connections in the pool, unless the wire is fresh.
func (w wire) startWith(t *testing.T, config retrytest.Config, script ...retrytest.Step) *rig {
	r := &rig{t: t}
	if !w.fresh && !config.PerOperation {
		r.warm = 3
	}
	for range r.warm {
		script = append([]retrytest.Step{retrytest.Status(http.StatusTeapot).Slow(time.Second)}, script...)
	}
	config.InMemory, config.HTTP2 = true, w.http2
	r.Server = config.Start(script...)
	t.Cleanup(func() {
		r.Close()
		assert.Zero(t, r.open.Load(), "response bodies left open")
	})
	transport := r.Client().Transport.(*http.Transport)
	transport.DisableKeepAlives, transport.MaxIdleConnsPerHost = w.fresh, 10
	for range r.warm {
		go send(r.Client(), newRequest(t, http.MethodGet, r.URL, nil))
	}
	time.Sleep(2 * time.Second)
	return r
}

func (r *rig) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := r.Client().Transport.RoundTrip(req)
	if err == nil {
		r.open.Add(1)
		resp.Body = closer{resp.Body, func() { r.open.Add(-1) }}
	}
	return resp, err
}

func (r *rig) client(options ...retrykit.Option) *http.Client {
	return clientOver(r, options...)
}

func (r *rig) attempts() []retrytest.Attempt { return r.Attempts()[r.warm:] }
func (r *rig) gaps() []time.Duration         { return r.Gaps()[r.warm:] }

func (r *rig) get() *http.Request { return newRequest(r.t, http.MethodGet, r.URL, nil) }

// post returns a request with the given key and body. Either may be empty.
func (r *rig) post(key, body string) *http.Request {
	req := newRequest(r.t, http.MethodPost, r.URL, strings.NewReader(body))
	if key != "" {
		req.Header.Set("Idempotency-Key", key)
	}
	return req
}

func clientOver(next http.RoundTripper, options ...retrykit.Option) *http.Client {
	return &http.Client{Transport: retrykit.NewTransport(next, options...)}
}

func newRequest(t *testing.T, method, url string, body io.Reader) *http.Request {
	req, err := http.NewRequestWithContext(t.Context(), method, url, body)
	require.NoError(t, err)
	return req
}

// within gives req a deadline.
func within(t *testing.T, d time.Duration, req *http.Request) *http.Request {
	ctx, cancel := context.WithTimeout(req.Context(), d)
	t.Cleanup(cancel)
	return req.WithContext(ctx)
}

type result struct {
	status int
	body   string
	why    retrykit.Reason
	err    error
	took   time.Duration
}

// send makes a request, and reads and closes its response.
func send(client *http.Client, req *http.Request) result {
	start := time.Now()
	resp, err := client.Do(req)
	got := result{why: retrykit.Why(resp, err), err: err}
	if err == nil {
		body, err := io.ReadAll(resp.Body)
		_ = resp.Body.Close()
		got.status, got.body, got.err = resp.StatusCode, string(body), err
	}
	got.took = time.Since(start)
	return got
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

// closer calls onClose when it is closed.
type closer struct {
	io.ReadCloser
	onClose func()
}

func (c closer) Close() error {
	c.onClose()
	return c.ReadCloser.Close()
}
