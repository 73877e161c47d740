package retrykit_test

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/retrykit"
	"github.com/retrylint/retrylint/retrykit/retrytest"
)

func TestKeyedRequestKeysACopyOfAnUnkeyedWrite(t *testing.T) {
	post := newRequest(t, http.MethodPost, handlerURL, nil)
	keyed := retrykit.KeyedRequest("k", post)
	assert.Equal(t, http.Header{"idempotency-key": {"k"}}, keyed.Header)
	assert.Empty(t, post.Header)

	get := newRequest(t, http.MethodGet, handlerURL, nil)
	assert.Same(t, get, retrykit.KeyedRequest("k", get))
	assert.Same(t, keyed, retrykit.KeyedRequest("other", keyed))
	assert.Same(t, post, retrykit.KeyedRequest("", post))
}

func TestKeyedRequestFillsAnEmptyKey(t *testing.T) {
	post := newRequest(t, http.MethodPost, handlerURL, nil)
	post.Header.Set("Idempotency-Key", "")
	assert.Equal(t, http.Header{"Idempotency-Key": {"k"}}, retrykit.KeyedRequest("k", post).Header)
}

func TestKeyOrTakesTheCallersKey(t *testing.T) {
	header := retrykit.KeyedRequest("k", newRequest(t, http.MethodPost, handlerURL, nil)).Header
	assert.Equal(t, "k", retrykit.KeyOr(header, "own"))
	assert.Equal(t, "own", retrykit.KeyOr(header, "own"))
}

func TestBoundedFuncEndsAHang(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, retrytest.Hang())
		_, err := retrykit.BoundedFunc((&http.Client{Transport: r}).Do)(r.get())
		assertStalled(t, err)
		assert.Len(t, r.attempts(), 1)

		_, fromClient := retrykit.Bounded(&http.Client{Transport: r}).Do(r.get())
		require.IsType(t, new(url.Error), fromClient)
		assert.Equal(t, fromClient, err)
	})
}

func TestBoundedOutlastsALongPoll(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, ok.Slow(15*time.Minute+time.Second))
		assert.Equal(t, http.StatusOK, send(retrykit.Bounded(r.Client()), r.post("", "a")).status)
		doer := roundTripFunc(retrykit.BoundedFunc(r.Client().Do))
		assert.Equal(t, http.StatusOK, send(&http.Client{Transport: doer}, r.get()).status)
	})
}

func TestBoundedLeavesALongerLimitAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := retrytest.Config{InMemory: true}.Start(retrytest.Status(http.StatusOK).Slow(30 * time.Minute))
		defer server.Close()
		get := newRequest(t, http.MethodGet, server.URL, nil)
		assert.NoError(t, send(retrykit.Bounded(server.Client()), within(t, time.Hour, get)).err)

		patient := server.Client()
		patient.Timeout = time.Hour
		assert.NoError(t, send(retrykit.Bounded(patient), get).err)

		assertStalled(t, send(retrykit.Bounded(server.Client()), get).err)

		defer func(old http.RoundTripper) { http.DefaultTransport = old }(http.DefaultTransport)
		transport := server.Client().Transport.(*http.Transport)
		transport.ResponseHeaderTimeout, http.DefaultTransport = time.Hour, transport
		assert.NoError(t, send(retrykit.Bounded(server.Client()), get).err)
		assert.NoError(t, send(retrykit.Bounded(nil), get).err)
	})
}

func TestUnspentLeavesABodyInMemoryUnread(t *testing.T) {
	for _, body := range []io.Reader{bytes.NewBufferString("data"), bytes.NewReader([]byte("data")), strings.NewReader("data")} {
		for range 2 {
			req := newRequest(t, http.MethodPut, handlerURL, retrykit.Unspent(body))
			require.NoError(t, iotest.TestReader(req.Body, []byte("data")))
			assert.EqualValues(t, 4, req.ContentLength)
		}
	}
	stream := iotest.OneByteReader(strings.NewReader("data"))
	assert.Same(t, stream, retrykit.Unspent(stream))
	assert.Nil(t, retrykit.Unspent(nil))
}
