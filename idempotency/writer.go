package idempotency

import (
	"bufio"
	"context"
	"encoding/hex"
	"errors"
	"net"
	"net/http"
)

// This file makes an exchange an http.ResponseWriter.

func (x *exchange) Header() http.Header {
	if x.status == 0 || x.over {
		return x.client.Header()
	}
	if x.late == nil && x.streaming {
		x.late = x.early.Clone()
	} else if x.late == nil {
		x.late = x.client.Header().Clone()
	}
	return x.late
}

func (x *exchange) WriteHeader(status int) {
	switch {
	case x.over:
		x.writeHeaderAfterRun(status)
	case x.status != 0: // only the first counts
	case status == http.StatusSwitchingProtocols:
		x.status, x.unkept = status, true
		_ = x.stream() // the next Write or Hijack returns the error
	case status < 200 || status > 999:
		x.client.WriteHeader(status) // a hint goes ahead, and net/http panics at nonsense
	default:
		x.status = status
	}
}

// writeHeaderAfterRun passes on the status of a framework that has kept the exchange
// as its writer. echo does so for a handler's error, and its 429 must not use up the key.
func (x *exchange) writeHeaderAfterRun(status int) {
	if x.reopens && saysNothingDone(status) {
		x.report("reopening", x.guard.Reopen(context.WithoutCancel(x), hex.EncodeToString(x.claim.ID[:])))
	}
	x.reopens = false
	if x.void == nil {
		x.client.WriteHeader(status)
	}
}

// headerRoom is left after the body, so that encoding a usual response copies nothing.
const headerRoom = 128

func (x *exchange) Write(p []byte) (int, error) {
	if x.void != nil {
		return 0, x.void
	}
	if x.over {
		return x.client.Write(p)
	}
	x.WriteHeader(http.StatusOK)
	if x.status == http.StatusServiceUnavailable && inTimeoutMessage() {
		x.cancel(http.ErrHandlerTimeout)
	}
	if x.unkept || len(x.body)+len(p) > x.guard.config.MaxResult {
		if err := x.stream(); err != nil {
			return 0, err
		}
		x.unkept, x.body = true, nil
		return x.client.Write(p)
	}
	if x.streaming {
		// The handler must not stop at a hang-up, since the retry needs the whole response.
		_, _ = x.client.Write(p)
	}
	if x.body == nil {
		x.body = make([]byte, 0, len(p)+headerRoom)
	}
	x.body = append(x.body, p...)
	return len(p), nil
}

// stream lets the response through from now on. A success must be true before it
// leaves, so that commits the run's transaction.
func (x *exchange) stream() error {
	if x.streaming || x.void != nil {
		return x.void
	}
	if x.hasTx() && x.succeeded() && !x.didNothing() {
		if x.void = x.commit(x.takeTx(), StateCommitted, nil); x.void != nil {
			x.cancel(x.void)
			return x.void
		}
		x.raise(StateCommitted)
	}
	x.streaming, x.early = true, x.client.Header().Clone()
	if x.status != 0 {
		respond(x.client, x.status, x.body)
	}
	return nil
}

func (x *exchange) Flush() { _ = x.FlushError() }

func (x *exchange) FlushError() error {
	if !x.over {
		x.WriteHeader(http.StatusOK)
		if err := x.stream(); err != nil {
			return err
		}
	}
	err := http.NewResponseController(x.client).Flush()
	if x.over || x.unkept || errors.Is(err, http.ErrNotSupported) {
		return err
	}
	return nil // as in Write
}

func (x *exchange) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	if x.status != 0 && !x.over { // what the handler has written goes first
		if err := x.stream(); err != nil {
			return nil, nil, err
		}
	}
	conn, buffer, err := http.NewResponseController(x.client).Hijack()
	if err != nil || x.over {
		return conn, buffer, err
	}
	x.unkept = true
	if err := x.stream(); err != nil {
		_ = conn.Close()
		return nil, nil, err
	}
	return conn, buffer, nil
}

// CloseNotify is for gin, whose streams panic without it. It tells of the end of
// the handler's context, and like that context not of a hang-up.
func (x *exchange) CloseNotify() <-chan bool {
	ended := make(chan bool, 1)
	context.AfterFunc(x.Context, func() { ended <- true })
	return ended
}

// Unwrap lets an [http.ResponseController] set deadlines.
func (x *exchange) Unwrap() http.ResponseWriter { return x.client }
