package retrykit_test

import (
	"context"
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/retrykit"
	"github.com/retrylint/retrylint/retrykit/retrytest"
)

// A lossyConn drops what is written to it, once it is dead.
type lossyConn struct {
	net.Conn
	dead atomic.Bool
}

func (c *lossyConn) Write(p []byte) (int, error) {
	if c.dead.Load() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

// withDeadConnection returns a server to which the client holds one dead HTTP/2 connection.
func withDeadConnection(t *testing.T) *rig {
	r := wire{http2: true}.startWith(t, retrytest.Config{PerOperation: true}, ok)
	transport := r.Client().Transport.(*http.Transport)
	dial, first := transport.DialContext, new(lossyConn)
	transport.DialContext = func(ctx context.Context, network, address string) (conn net.Conn, err error) {
		if conn, err = dial(ctx, network, address); first.Conn == nil {
			first.Conn, conn = conn, first
		}
		return conn, err
	}
	require.NoError(t, send(r.Client(), r.get()).err)
	first.dead.Store(true)
	return r
}

func TestRetryLeavesADeadConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := withDeadConnection(t)
		client := r.client()
		assert.Equal(t, http.StatusOK, send(client, r.get()).status)
		assert.Zero(t, send(client, r.get()).took)
		assert.Equal(t, 2, r.attempts()[2].Conn)
	})
}

func TestLaterCallsLeaveADeadConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := withDeadConnection(t)
		client := r.client()
		for range 2 {
			assert.Error(t, send(client, r.post("", "a")).err)
		}
		assert.Equal(t, http.StatusOK, send(client, r.post("", "a")).status)
	})
}

func TestLeavingAConnectionSparesItsOtherStreams(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := wire{http2: true}.start(t, ok.Slow(time.Hour), retrytest.Hang(), ok)
		other := make(chan result)
		go func() { other <- send(r.Client(), r.get()) }()
		synctest.Wait()
		assert.Equal(t, http.StatusOK, send(r.client(retrykit.WithAttempts(2)), r.get()).status)
		assert.Equal(t, http.StatusOK, (<-other).status)
	})
}

func TestMisdirectedRequestFindsAnotherConnection(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		r := w.start(t, retrytest.Status(http.StatusMisdirectedRequest))
		send(r.client(), r.post("", "a"))
		assert.NotEqual(t, r.attempts()[1].Conn, r.attempts()[2].Conn)
	})
}
