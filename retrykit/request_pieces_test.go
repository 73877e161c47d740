package retrykit_test

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/retrykit"
	"github.com/retrylint/retrylint/retrykit/retrytest"
)

func TestKeyedRequestKeysACopyOfAnUnkeyedWrite(t *testing.T) {
	post := newRequest(t, http.MethodPost, handlerURL, nil)
	keyed := retrykit.KeyedRequest("k", post)
	assert.Equal(t, http.Header{"idempotency-key": {"k"}}, keyed.Header)
	assert.True(t, retrykit.HasKey(keyed.Header))
	assert.False(t, retrykit.HasKey(post.Header))

	get := newRequest(t, http.MethodGet, handlerURL, nil)
	assert.Same(t, get, retrykit.KeyedRequest("k", get))
	assert.Same(t, keyed, retrykit.KeyedRequest("other", keyed))
	assert.Same(t, post, retrykit.KeyedRequest("", post))
}

func TestBoundedFuncEndsAHang(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, retrytest.Hang())
		_, err := retrykit.BoundedFunc((&http.Client{Transport: r}).Do)(r.get())
		assertStalled(t, err)
		assert.Len(t, r.attempts(), 1)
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
