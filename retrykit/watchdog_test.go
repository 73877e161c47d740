package retrykit_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/retrykit"
)

// stallLimit is how long Bounded bears with silence.
const stallLimit = 16 * time.Minute

// eachWatched runs test with both clients that time out on a stall.
func eachWatched(t *testing.T, handler http.HandlerFunc, test func(*testing.T, *http.Client)) {
	t.Run("Bounded", func(t *testing.T) {
		eachWire(t, func(t *testing.T, w wire) {
			test(t, retrykit.Bounded(&http.Client{Transport: w.serve(t, handler)}))
		})
	})
	t.Run("NewTransport", func(t *testing.T) {
		eachWire(t, func(t *testing.T, w wire) {
			test(t, clientOver(w.serve(t, handler), retrykit.WithTimeout(stallLimit), retrykit.WithAttempts(1)))
		})
	})
}

func flush(w http.ResponseWriter, text string) error {
	_, err := io.WriteString(w, text)
	return errors.Join(err, http.NewResponseController(w).Flush())
}

func assertStalled(t *testing.T, err error) {
	t.Helper()
	var timeout net.Error
	require.ErrorAs(t, err, &timeout)
	assert.True(t, timeout.Timeout())
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.NotErrorIs(t, err, context.Canceled)
	assert.ErrorContains(t, err, "no progress for 16m0s")
}

func TestMissingHeadersTimeOut(t *testing.T) {
	hang := func(_ http.ResponseWriter, req *http.Request) { <-req.Context().Done() }
	eachWatched(t, hang, func(t *testing.T, client *http.Client) {
		got := send(client, newRequest(t, http.MethodGet, handlerURL, nil))
		assertStalled(t, got.err)
		assert.Equal(t, stallLimit, got.took)
	})
}

func TestDownloadLastsUntilItStalls(t *testing.T) {
	trickle := func(w http.ResponseWriter, req *http.Request) {
		for range 20 {
			time.Sleep(stallLimit - 1)
			_ = flush(w, "x")
		}
		if req.URL.Path == "/stall" {
			<-req.Context().Done()
		}
	}
	eachWatched(t, trickle, func(t *testing.T, client *http.Client) {
		want := result{status: http.StatusOK, body: strings.Repeat("x", 20), took: 20 * (stallLimit - 1)}
		assert.Equal(t, want, send(client, newRequest(t, http.MethodGet, handlerURL, nil)))

		got := send(client, newRequest(t, http.MethodGet, handlerURL+"/stall", nil))
		assertStalled(t, got.err)
		assert.Equal(t, want.body, got.body)
		assert.Equal(t, want.took+stallLimit, got.took)
	})
}

func TestTimeSpentNotReadingDoesNotCount(t *testing.T) {
	const size = 100 << 10
	stall := func(w http.ResponseWriter, req *http.Request) {
		_ = flush(w, strings.Repeat("x", size))
		<-req.Context().Done()
	}
	eachWatched(t, stall, func(t *testing.T, client *http.Client) {
		resp, err := client.Get(handlerURL)
		require.NoError(t, err)
		for range 2 {
			time.Sleep(time.Hour)
			_, err = io.CopyN(io.Discard, resp.Body, size/2)
			require.NoError(t, err)
		}
		time.Sleep(time.Hour)
		start := time.Now()
		_, err = io.ReadAll(resp.Body)
		assertStalled(t, err)
		assert.Equal(t, stallLimit, time.Since(start))
		assert.NoError(t, resp.Body.Close())
	})
}

func TestUploadLastsWhileItMoves(t *testing.T) {
	sip := func(w http.ResponseWriter, req *http.Request) {
		for {
			time.Sleep(stallLimit / 30)
			if _, err := io.CopyN(io.Discard, req.Body, 32<<10); err != nil {
				_, _ = fmt.Fprint(w, err)
				return
			}
		}
	}
	eachWatched(t, sip, func(t *testing.T, client *http.Client) {
		got := send(client, newRequest(t, http.MethodPut, handlerURL, bytes.NewReader(make([]byte, 4<<20))))
		require.NoError(t, got.err)
		assert.Equal(t, "EOF", got.body)
		assert.Greater(t, got.took, 4*stallLimit)
	})
}

func TestUploadWaitsForItsSource(t *testing.T) {
	echo := func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		_, _ = w.Write(body)
	}
	eachWatched(t, echo, func(t *testing.T, client *http.Client) {
		for _, length := range []int64{0, 4} { // unknown, and small
			source, sink := io.Pipe()
			time.AfterFunc(time.Hour, func() {
				_, _ = io.WriteString(sink, "late")
				_ = sink.Close()
			})
			req := newRequest(t, http.MethodPut, handlerURL, source)
			req.ContentLength = length
			got := send(client, req)
			require.NoError(t, got.err)
			assert.Equal(t, "late", got.body)
		}
	})
}

func TestUploadThatStallsTimesOut(t *testing.T) {
	deaf := func(http.ResponseWriter, *http.Request) { time.Sleep(time.Hour) }
	eachWatched(t, deaf, func(t *testing.T, client *http.Client) {
		got := send(client, newRequest(t, http.MethodPut, handlerURL, bytes.NewReader(make([]byte, 1<<20))))
		assertStalled(t, got.err)
		assert.Equal(t, stallLimit, got.took)
		time.Sleep(time.Hour)
	})
}

func TestUpgradedConnectionStaysWritable(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		transport := wire{}.serve(t, func(w http.ResponseWriter, _ *http.Request) {
			conn, _, err := http.NewResponseController(w).Hijack()
			if assert.NoError(t, err) {
				_, _ = io.WriteString(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: echo\r\n\r\n")
				_, _ = io.CopyN(conn, conn, 4)
				_ = conn.Close()
			}
		})
		for _, client := range []*http.Client{retrykit.Bounded(&http.Client{Transport: transport}), clientOver(transport)} {
			resp, err := client.Get(handlerURL)
			require.NoError(t, err)
			time.Sleep(time.Hour)
			require.Implements(t, (*io.Writer)(nil), resp.Body)
			_, err = io.WriteString(resp.Body.(io.Writer), "ping")
			require.NoError(t, err)
			echo, err := io.ReadAll(resp.Body)
			require.NoError(t, errors.Join(err, resp.Body.Close()))
			assert.Equal(t, "ping", string(echo))
		}
	})
}

func TestExchangeIsReleased(t *testing.T) {
	var ctx context.Context
	client := retrykit.Bounded(&http.Client{Transport: roundTripFunc(func(req *http.Request) (*http.Response, error) {
		ctx = req.Context()
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader("a")), Request: req}, nil
	})})
	for _, finish := range []func(io.ReadCloser) error{
		io.ReadCloser.Close,
		func(body io.ReadCloser) error { _, err := io.ReadAll(body); return err },
	} {
		resp, err := client.Get(handlerURL)
		require.NoError(t, err)
		require.NoError(t, ctx.Err())
		require.NoError(t, finish(resp.Body))
		assert.Error(t, ctx.Err())
		assert.NoError(t, resp.Request.Context().Err(), "the caller sees its own context")
	}
}
