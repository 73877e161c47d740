package retrykit_test

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/retrykit"
	"github.com/retrylint/retrylint/retrykit/retrytest"
)

func TestBoundedAddsNoRetries(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, unavailable, retrytest.Hang())
		client := retrykit.Bounded(&http.Client{Transport: r})
		assert.Equal(t, http.StatusServiceUnavailable, send(client, r.get()).status)
		assertStalled(t, send(client, r.get()).err)
		assert.Len(t, r.attempts(), 2)
	})
}

func TestBoundedDoesNotCutRetriesShort(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, retrytest.Hang(), retrytest.Hang(), retrytest.Hang(), ok)
		client := retrykit.Bounded(retrykit.Keyed("k", r.client()))
		assert.Equal(t, http.StatusOK, send(client, r.post("", "a")).status)
		assert.Equal(t, []string{"k", "k", "k", "k"}, keysOf(r.attempts()))
	})
}

func TestCopiesKeepTheClientsSettings(t *testing.T) {
	original := &http.Client{Timeout: time.Hour}
	for _, client := range []*http.Client{retrykit.Bounded(original), retrykit.Keyed("k", original)} {
		assert.Equal(t, time.Hour, client.Timeout)
		assert.NotNil(t, client.Transport)
		assert.Nil(t, original.Transport)
	}
}

func TestDefaultTransportIsUsedAsItStands(t *testing.T) {
	clients := []*http.Client{retrykit.Bounded(nil), retrykit.Keyed("k", nil), retrykit.NewClient()}
	defer func(old http.RoundTripper) { http.DefaultTransport = old }(http.DefaultTransport)
	http.DefaultTransport = roundTripFunc(func(*http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: http.StatusTeapot}, nil
	})
	for _, client := range clients {
		assert.Equal(t, http.StatusTeapot, send(client, newRequest(t, http.MethodGet, handlerURL, nil)).status)
	}
}

func TestKeyedAddsTheKeyToWritesThatLackOne(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, ok)
		client := retrykit.Keyed("k", r.Client())
		unkeyed := r.post("", "a")
		blank := r.post("", "a")
		blank.Header.Set("Idempotency-Key", "")
		for _, req := range []*http.Request{unkeyed, blank, newRequest(t, http.MethodPatch, r.URL, nil), r.post("mine", "a"), r.get()} {
			require.NoError(t, send(client, req).err)
		}
		assert.Equal(t, []string{"k", "k", "k", "mine", ""}, keysOf(r.attempts()))
		assert.Empty(t, unkeyed.Header)
	})
}

func TestKeyedSendsNoMoreRequests(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		for _, body := range []string{"", "a"} {
			r := w.start(t, retrytest.Drop())
			assert.Error(t, send(retrykit.Keyed("k", retrykit.Bounded(r.Client())), r.post("", body)).err)
			assert.Error(t, send(retrykit.Bounded(retrykit.Keyed("k", r.Client())), r.post("", body)).err)
			require.Equal(t, []string{"k", "k"}, keysOf(r.attempts()))
			assert.Equal(t, strconv.Itoa(len(body)), r.attempts()[1].Header.Get("Content-Length"))
		}
	})
}

func TestNewKey(t *testing.T) {
	seen := map[string]bool{}
	for range 1000 {
		key := retrykit.NewKey()
		require.Regexp(t, `^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`, key)
		seen[key] = true
	}
	assert.Len(t, seen, 1000)
}

func TestRewoundSendsTheWholeBodyEachTime(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		for _, body := range []string{"", "a"} {
			r := w.start(t, retrytest.Drop(), unavailable)
			req := r.post("", body)
			for i := range 3 {
				send(r.Client(), retrykit.Rewound(req))
				assert.Equal(t, body, r.attempts()[i].Body)
			}
		}
	})
}

func TestRewoundNeverSendsASpentBody(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, unavailable)
		req := newRequest(t, http.MethodPut, r.URL, io.NopCloser(strings.NewReader("a")))
		assert.Equal(t, http.StatusServiceUnavailable, send(r.Client(), retrykit.Rewound(req)).status)
		broken := r.post("", "a")
		broken.GetBody = func() (io.ReadCloser, error) { return nil, io.ErrClosedPipe }

		timed := r.Client()
		timed.Timeout = time.Hour
		for _, client := range []*http.Client{r.Client(), timed, retrykit.Bounded(r.Client()), r.client()} {
			err := send(client, retrykit.Rewound(req)).err
			assert.ErrorContains(t, err, "used up the request's body")
			assert.True(t, retrykit.IsPermanent(err))
			assert.ErrorIs(t, send(client, retrykit.Rewound(broken)).err, io.ErrClosedPipe)
		}
		synctest.Wait()
		require.Len(t, r.attempts(), 1)
		assert.Equal(t, "a", r.attempts()[0].Body)
	})
}

func TestStatusClassifiers(t *testing.T) {
	var retryable, spared []int
	for status := range 600 {
		if retrykit.Retryable(status) {
			retryable = append(retryable, status)
		}
		if status/100 != 4 {
			assert.False(t, retrykit.Hopeless(status), status)
		} else if !retrykit.Hopeless(status) {
			spared = append(spared, status)
		}
	}
	assert.Equal(t, []int{408, 425, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524, 529}, retryable)
	assert.Equal(t, []int{408, 409, 421, 423, 425, 429}, spared)
}

func TestPermanent(t *testing.T) {
	err := fmt.Errorf("wrapped: %w", retrykit.Permanent(io.EOF))
	assert.True(t, retrykit.IsPermanent(err))
	assert.ErrorIs(t, err, io.EOF)
	assert.EqualError(t, err, "wrapped: EOF")
	assert.NoError(t, retrykit.Permanent(nil))
	assert.False(t, retrykit.IsPermanent(io.EOF))
	assert.False(t, retrykit.IsPermanent(nil))

	assert.True(t, retrykit.IsPermanent(fmt.Errorf("dial: %w", x509.UnknownAuthorityError{})))
	assert.True(t, retrykit.IsPermanent(errors.Join(io.EOF, x509.UnknownAuthorityError{})))
	assert.True(t, retrykit.IsPermanent(&net.OpError{Op: "remote error", Err: tls.AlertError(116)}), "certificate required")
}
