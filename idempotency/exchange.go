package idempotency

import (
	"bufio"
	"bytes"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
)

// An exchange is the run of an HTTP handler, and its [http.ResponseWriter]. It
// holds the response back until that is saved.
type exchange struct {
	run
	client  http.ResponseWriter
	request http.Request
	payload payload

	outer http.Header // the header before the handler ran
	late  http.Header // the handler's view of it after WriteHeader, when only trailers count

	status    int
	body      []byte
	streaming bool  // the response goes straight to the client, and is not saved
	void      error // why the response must not be sent at all
}

// A payload is a request body that has been read ahead.
type payload struct{ bytes.Reader }

func (*payload) Close() error { return nil }

// streamed is saved in place of a response that cannot be held back.
var streamed = encodeNoResult("its response was streamed or too large, and was not kept")

func (x *exchange) serve(next http.Handler, req *http.Request, body []byte) {
	defer x.end()
	x.payload.Reset(body)
	x.request = *req.WithContext(&x.run)
	x.request.Body = &x.payload
	if header := x.client.Header(); len(header) > 0 {
		x.outer = header.Clone()
	}

	// With no recover, a panic goes on with its own stack.
	returned := false
	defer func() {
		if !returned {
			x.fail(broken.encode())
		}
	}()
	next.ServeHTTP(x, &x.request)
	returned = true

	if x.streaming {
		x.save(streamed) // if that failed when the stream began
	} else {
		x.finish()
	}
	if x.void == nil {
		maps.Copy(x.client.Header(), x.late)
	}
}

// finish settles a response that was held back, and then sends it.
func (x *exchange) finish() {
	if x.status == 0 && x.void == nil {
		x.void = x.cutShort() // a handler that gave up in silence did not mean 200
		x.status = http.StatusOK
	}
	if x.void == nil {
		encoded := encode(x.body, x.status, x.client.Header(), x.replayable)
		if x.conclusive() {
			x.void = x.succeed(encoded)
		} else {
			x.fail(encoded)
		}
	}
	if x.void != nil {
		x.fail(broken.encode())
		clear(x.client.Header())
		maps.Copy(x.client.Header(), x.outer)
		unfinished.send(x.client)
		return
	}
	result{status: x.status, body: x.body}.send(x.client)
}

// conclusive reports whether the status is the request's outcome for good, which
// a retry could not change.
func (x *exchange) conclusive() bool {
	switch x.status {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusRequestTimeout, http.StatusConflict,
		http.StatusMisdirectedRequest, http.StatusLocked, http.StatusTooEarly, http.StatusTooManyRequests:
		return false
	}
	// Once the handler has been canceled, any error may be of our own making.
	return x.status < 400 || x.status < 500 && x.cutShort() == nil
}

// replayable reports whether a header field is the handler's own, and is as true
// of a replay as of the first response.
func (x *exchange) replayable(name string) bool {
	switch http.CanonicalHeaderKey(name) {
	case "Set-Cookie", "Date", "Connection", "Keep-Alive", "Proxy-Authenticate", "Proxy-Authorization",
		"Proxy-Connection", "Te", "Trailer", "Transfer-Encoding", "Upgrade":
		return false
	}
	header := x.client.Header()
	for _, hopByHop := range header["Connection"] {
		for listed := range strings.SplitSeq(hopByHop, ",") {
			if strings.EqualFold(strings.TrimSpace(listed), name) {
				return false
			}
		}
	}
	before, inherited := x.outer[name]
	return !strings.HasPrefix(name, http.TrailerPrefix) && (!inherited || !slices.Equal(before, header[name]))
}

// stream marks the key as done, and then lets the response through.
func (x *exchange) stream() error {
	if x.streaming || x.void != nil {
		return x.void
	}
	if !x.conclusive() {
		x.committed.Store(true)
		x.fail(streamed)
	} else if x.void = x.succeed(streamed); x.void != nil {
		x.cancel(x.void)
		return x.void
	}
	x.committed.Store(true)
	x.streaming = true
	if x.status != 0 {
		result{status: x.status, body: x.body}.send(x.client)
		x.body = nil
	}
	return nil
}

func (x *exchange) Header() http.Header {
	if x.status == 0 {
		return x.client.Header()
	}
	if x.late == nil {
		x.late = x.client.Header().Clone()
	}
	return x.late
}

func (x *exchange) WriteHeader(status int) {
	switch {
	case x.status != 0: // only the first counts
	case status == http.StatusSwitchingProtocols:
		x.status = status
		_ = x.stream() // the next Write or Hijack returns the error
	case status < 200 || status > 999:
		x.client.WriteHeader(status) // a hint goes ahead, and net/http panics at nonsense
	default:
		x.status = status
	}
}

// headerRoom is left after the body, so that encoding a usual response copies nothing.
const headerRoom = 128

func (x *exchange) Write(p []byte) (int, error) {
	x.WriteHeader(http.StatusOK)
	if x.streaming || x.void != nil || len(x.body)+len(p) > x.guard.config.MaxResult {
		if err := x.stream(); err != nil {
			return 0, err
		}
		return x.client.Write(p)
	}
	if x.body == nil {
		x.body = make([]byte, 0, len(p)+headerRoom)
	}
	x.body = append(x.body, p...)
	return len(p), nil
}

func (x *exchange) Flush() { _ = x.FlushError() }

func (x *exchange) FlushError() error {
	x.WriteHeader(http.StatusOK)
	if err := x.stream(); err != nil {
		return err
	}
	return http.NewResponseController(x.client).Flush()
}

func (x *exchange) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	if x.status != 0 { // what the handler has written goes first
		if err := x.stream(); err != nil {
			return nil, nil, err
		}
	}
	conn, buffer, err := http.NewResponseController(x.client).Hijack()
	if err != nil {
		return nil, nil, err
	}
	if err := x.stream(); err != nil {
		_ = conn.Close()
		return nil, nil, err
	}
	return conn, buffer, nil
}

// Unwrap lets an [http.ResponseController] set deadlines.
func (x *exchange) Unwrap() http.ResponseWriter { return x.client }
