package retrykit_test

import (
	"context"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/retrykit"
	"github.com/retrylint/retrylint/retrykit/retrytest"
)

func TestWriteWithoutKeyIsNotRepeated(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		for _, method := range []string{http.MethodPost, http.MethodPatch, "LOCK"} {
			for _, step := range []retrytest.Step{retrytest.LoseReply(), retrytest.Hang(), unavailable} {
				r := w.start(t, step, ok)
				req := newRequest(t, method, r.URL, nil)
				req.Header.Set("X-Request-Id", "no key")
				req.Header["Idempotency-Key"] = nil
				assert.Equal(t, retrykit.UnsafeWrite, send(r.client(), req).why)
				assert.Len(t, r.attempts(), 1)
			}
		}
	})
}

func TestWriteIsRepeatedAfter429(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, throttled, ok)
		assert.Equal(t, http.StatusOK, send(r.client(), r.post("", "a")).status)
		assert.Equal(t, "a", r.attempts()[1].Body)
	})
}

func TestWriteThatNeverLeftIsRepeated(t *testing.T) {
	refused := &net.OpError{Op: "dial", Err: errors.New("connection refused")}
	eachWire(t, func(t *testing.T, w wire) {
		r := w.startWith(t, retrytest.Config{PerOperation: true}, ok)
		transport := r.Client().Transport.(*http.Transport)
		dial := transport.DialContext
		var dials atomic.Int32
		transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
			if dials.Add(1) < 3 {
				return nil, refused
			}
			return dial(ctx, network, address)
		}
		assert.Equal(t, http.StatusOK, send(r.client(), r.post("", "a")).status)
		assert.Equal(t, 1, r.Work())

		opaque := roundTripFunc(func(*http.Request) (*http.Response, error) { return nil, refused })
		assert.Equal(t, retrykit.UnsafeWrite, send(clientOver(opaque), r.post("", "a")).why, "a dial error alone proves nothing")
	})
}

func TestVendorKeysCount(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		for _, name := range []string{"X-Idempotency-Key", "X-Payout-Idempotency", "PayPal-Request-Id", "X-Unique-Transaction-ID"} {
			r := w.start(t, retrytest.Drop())
			req := r.post("", "")
			req.Header.Set(name, "k")
			send(r.client(retrykit.WithAutoKey(), retrykit.WithAttempts(2)), req)
			require.Len(t, r.attempts(), 2, name)
			assert.Equal(t, "k", r.attempts()[1].Header.Get(name))
			assert.Empty(t, r.attempts()[1].Key)
		}
	})
}

func TestOnlyARealKeyRepeatsAWrite(t *testing.T) {
	const uuid = "8e03978e-40d5-43e8-bc93-6894a57f9324"
	for header, want := range map[[2]string]int{
		{"X-Express-Delivery", "true"}:                 1,
		{"X-Express-Delivery", uuid}:                   1,
		{"X-Forwarded-Upstream", uuid}:                 1,
		{"X-Forwarded-Upstream-Id", "a"}:               1,
		{"X-Idempotent", "false"}:                      1,
		{"X-Idempotent", "1"}:                          1,
		{"X-Dedupe", "false"}:                          1,
		{"X-Dedupe", "by-content-hash-only"}:           1,
		{"X-Dedup-Window", "60"}:                       1,
		{"Idempotency-Expiry", "2027-01-02T10:00:00Z"}: 1,
		{"Idempotency-Key", "undefined"}:               1,
		{"Idempotency-Key", `""`}:                      1,
		{"Idempotency-Key", "1"}:                       4,
		{"IdempotencyKey", "k"}:                        4,
		{"Upstash-Deduplication-Id", "k"}:              4,
		{"X-Dedupe", uuid}:                             4,
		{"X-GitHub-Delivery", uuid}:                    4,
	} {
		synctest.Test(t, func(t *testing.T) {
			r := wire{fresh: true}.start(t, retrytest.Status(http.StatusBadGateway))
			req := r.post("", "a")
			req.Header.Set(header[0], header[1])
			send(r.client(), req)
			assert.Len(t, r.attempts(), want, header)
		})
	}
}

func TestQueriesAndConditionalWritesAreRepeated(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		for _, test := range []struct {
			method, name, value string
			requests            int
		}{
			{"QUERY", "Accept", "*/*", 2},
			{http.MethodPost, "If-Match", `"v1"`, 2},
			{http.MethodPost, "If-None-Match", "*", 2},
			{http.MethodPatch, "If-Unmodified-Since", "Sat, 01 Jan 2000 00:00:00 GMT", 1},
			{http.MethodPost, "If-Match", "*", 1},
			{http.MethodPost, "If-None-Match", `"v1"`, 1},
		} {
			r := w.start(t, retrytest.Drop(), ok)
			req := newRequest(t, test.method, r.URL, nil)
			req.Header.Set(test.name, test.value)
			send(r.client(), req)
			assert.Len(t, r.attempts(), test.requests, test)
		}
	})
}

func TestKeyStaysWithItsHost(t *testing.T) {
	keys := map[string]string{}
	hops := map[string]string{"shop.test": "eu.shop.test", "eu.shop.test": "myshop.test", "myshop.test": "shop.test:8080"}
	redirect := roundTripFunc(func(req *http.Request) (*http.Response, error) {
		keys[req.URL.Host] = retrykit.KeyOr(req.Header.Clone(), req.Header.Get("Idempotency-Key"))
		if next, ok := hops[req.URL.Host]; ok {
			return &http.Response{StatusCode: http.StatusTemporaryRedirect, Header: http.Header{"Location": {"//" + next}}, Request: req}, nil
		}
		return &http.Response{StatusCode: http.StatusOK}, nil
	})
	post := func(client *http.Client) map[string]string {
		require.NoError(t, send(client, newRequest(t, http.MethodPost, "http://shop.test", nil)).err)
		return maps.Clone(keys)
	}

	auto := post(clientOver(redirect, retrykit.WithAutoKey()))
	key := auto["shop.test"]
	assert.NotEmpty(t, key)
	assert.Equal(t, map[string]string{"shop.test": key, "eu.shop.test": key, "myshop.test": "", "shop.test:8080": ""}, auto)

	keyed := retrykit.Keyed("k", &http.Client{Transport: redirect})
	first := post(keyed)
	assert.Equal(t, "k", first["eu.shop.test"])
	assert.NotContains(t, []string{"", "k", first["shop.test:8080"]}, first["myshop.test"])
	assert.Equal(t, first, post(keyed), "a retry has the same stand-ins")
}

func TestAutoKeyIsOnePerRequest(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, retrytest.LoseReply(), unavailable, ok)
		client := r.client(retrykit.WithAutoKey())
		for _, req := range []*http.Request{r.post("", "a"), r.post("", "a"), r.post("mine", "a")} {
			assert.Equal(t, http.StatusOK, send(client, req).status)
		}
		assert.Equal(t, 3, r.Work())
		send(client, r.get())

		keys := keysOf(r.attempts())
		assert.Equal(t, []string{keys[0], keys[0], keys[0], keys[3], "mine", ""}, keys)
		assert.NotEqual(t, keys[0], keys[3])
	})
}

func keysOf(attempts []retrytest.Attempt) []string {
	var keys []string
	for _, attempt := range attempts {
		keys = append(keys, attempt.Key)
	}
	return keys
}

func TestKeyStartsNoSilentReplay(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		for _, body := range []string{"", "a"} {
			for want, limit := range map[int]retrykit.Option{1: retrykit.WithBudget(0, 0), 2: retrykit.WithAttempts(2)} {
				r := w.start(t, retrytest.Drop())
				send(r.client(limit), r.post("k", body))
				assert.Equal(t, slices.Repeat([]string{"k"}, want), keysOf(r.attempts()))
			}
		}
	})
}

// The rig must provoke what the tests of replays say does not happen.
func TestPlainClientReplaysAKeyedWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := wire{}.start(t, retrytest.Drop())
		send(r.Client(), r.post("k", "a"))
		assert.Len(t, r.attempts(), 4)
	})
}

func TestKeySurvivesRedirects(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		seen := make(chan string, 3)
		transport := w.serve(t, func(w http.ResponseWriter, req *http.Request) {
			body, _ := io.ReadAll(req.Body)
			seen <- req.Header.Get("Idempotency-Key") + " " + string(body)
			switch req.URL.Path {
			case "/":
				http.Redirect(w, req, "/next", http.StatusTemporaryRedirect)
			case "/next":
				http.Redirect(w, req, "/last", http.StatusPermanentRedirect)
			}
		})
		plain := &http.Client{Transport: transport}
		for _, client := range []*http.Client{
			clientOver(transport, retrykit.WithAutoKey()),
			retrykit.Keyed("k", retrykit.Bounded(plain)),
			retrykit.Bounded(retrykit.Keyed("k", plain)),
		} {
			got := send(client, newRequest(t, http.MethodPost, handlerURL, strings.NewReader("a")))
			require.Equal(t, http.StatusOK, got.status)
			first := <-seen
			assert.Regexp(t, `^\S+ a$`, first)
			assert.Equal(t, []string{first, first}, []string{<-seen, <-seen})
		}
	})
}

func TestCallersRequestIsUnchanged(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		for _, body := range []string{"", "a", strings.Repeat("a", 100<<10)} {
			for _, key := range []string{"", "k"} {
				r := w.start(t, unavailable, ok)
				req := r.post(key, body)
				before := req.Clone(req.Context())
				assert.Equal(t, http.StatusOK, send(r.client(retrykit.WithAutoKey()), req).status)

				assert.Equal(t, body, r.attempts()[1].Body)
				assert.Equal(t, before.Header, req.Header)
				assert.True(t, before.Body == req.Body && before.Context() == req.Context())
				assert.NotNil(t, req.GetBody)
			}
		}
	})
}

func TestBodyThatCannotBeRewoundIsSentOnce(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, unavailable)
		got := send(r.client(), newRequest(t, http.MethodPut, r.URL, io.NopCloser(strings.NewReader("a"))))
		assert.Equal(t, http.StatusServiceUnavailable, got.status)
		assert.Equal(t, retrykit.BodySpent, got.why)
		assert.Len(t, r.attempts(), 1)

		req := r.post("k", "a")
		req.GetBody = func() (io.ReadCloser, error) { return nil, io.ErrClosedPipe }
		got = send(r.client(), req)
		assert.Equal(t, retrykit.BodySpent, got.why)
		assert.ErrorIs(t, got.err, io.ErrClosedPipe)
		assert.Len(t, r.attempts(), 2)
	})
}

func TestRequestBodiesAreClosed(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, unavailable, retrytest.Drop(), ok)
		var opened, closed atomic.Int32
		open := func() (io.ReadCloser, error) {
			opened.Add(1)
			return closer{io.NopCloser(strings.NewReader("a")), sync.OnceFunc(func() { closed.Add(1) })}, nil
		}
		for _, timeout := range []time.Duration{time.Hour, 0} {
			req := within(t, timeout, r.post("k", "a"))
			req.Body, _ = open()
			req.GetBody = open
			send(r.client(), req)
		}
		synctest.Wait()
		assert.EqualValues(t, 4, opened.Load())
		assert.EqualValues(t, 4, closed.Load())
	})
}

func TestThousandPaymentsMakeThousandCharges(t *testing.T) {
	const payments = 1000
	eachWire(t, func(t *testing.T, w wire) {
		r := w.startWith(t, retrytest.Config{PerOperation: true}, retrytest.LoseReply(), ok)
		client := r.client(retrykit.WithAutoKey(), retrykit.WithoutBudget())
		var workers sync.WaitGroup
		for worker := range 10 {
			workers.Go(func() {
				for i := worker; i < payments; i += 10 {
					assert.Equal(t, http.StatusOK, send(client, r.post("", strconv.Itoa(i))).status)
				}
			})
		}
		workers.Wait()
		assert.Equal(t, payments, r.Work())
		assert.Len(t, r.attempts(), 2*payments)
	})
}
