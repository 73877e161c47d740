package idempotency

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"net/http"
)

// An exchange is the run of an HTTP handler, and its [http.ResponseWriter]. It
// holds the response back until that is saved, unless the handler streams it.
type exchange struct {
	run
	client  http.ResponseWriter
	request http.Request
	payload payload

	outer http.Header // the header before the handler ran
	early http.Header // the header as a stream sent it, before outer writers added to it
	late  http.Header // the handler's view of it after WriteHeader, when only trailers count

	status    int
	body      []byte
	streaming bool  // what the handler writes goes straight to the client
	unkept    bool  // body does not hold the response, which is too large or hijacked
	void      error // why the response is not true, and no more of it may be sent
	over      bool  // the run has ended, and outer code may write through the exchange
	reopens   bool  // the handler was silent, so the status that outer code writes may free the key
}

// A payload is a request body that has been read ahead.
type payload struct{ bytes.Reader }

func (*payload) Close() error { return nil }

func (x *exchange) serve(next http.Handler, req *http.Request, body []byte) {
	defer x.end()
	x.payload.Reset(body)
	x.request = *req.WithContext(&x.run)
	x.request.Body = &x.payload
	defer removeUploads(&x.request, req)
	if header := x.client.Header(); len(header) > 0 {
		x.outer = header.Clone()
	}

	// With no recover, a panic goes on with its own stack.
	returned := false
	defer func() {
		if !returned {
			x.afterPanic()
		}
		x.over = true
	}()
	next.ServeHTTP(x, &x.request)
	returned = true

	x.conclude()
	x.deliver()
}

// removeUploads does for the handler's copy of a request what the server does
// only for the original: it removes the temporary files of a multipart form.
func removeUploads(inner, outer *http.Request) {
	if inner.MultipartForm != nil && inner.MultipartForm != outer.MultipartForm {
		_ = inner.MultipartForm.RemoveAll() // the server ignores this error too
	}
}

func (x *exchange) afterPanic() {
	x.abandon("its handler panicked")
	// A framework that has seen the handler write a status writes none when it
	// recovers, and its client would get an empty 200.
	if x.status != 0 && !x.streaming {
		x.refuse(interrupted)
	}
}

var errCutShort = errors.New("its handler gave up when its context ended")

// conclude settles the record of a handler that has returned.
func (x *exchange) conclude() {
	silent := x.status == 0 && !x.streaming
	switch {
	case x.void != nil:
	case x.didNothing():
		x.free()
	case silent && x.cutShort():
		x.void = errCutShort
	case silent:
		x.concludeSilence()
	case x.succeeded():
		x.void = x.succeed(StateCommitted, x.encoded())
	case x.state() == StateCommitted:
		x.fail(x.encoded(), "")
	case x.cutShort():
		x.abandon("its handler failed after its context had ended")
	case saysNothingDone(x.status):
		x.free()
	case x.unkept:
		x.abandon(fmt.Sprint("its handler answered ", x.status))
	default:
		x.fail(x.encoded(), fmt.Sprint("its handler answered ", x.status))
	}
	if x.void != nil {
		x.abandon(x.void.Error())
	}
}

// concludeSilence settles the record of a handler that wrote nothing. That may
// mean 200, or that outer code will write an error, as echo does, or that the
// response went around the exchange. So no response is replayed.
func (x *exchange) concludeSilence() {
	reopens := !x.hasTx() && x.state() != StateCommitted
	x.void = x.succeed(StateUnknown, unanswered.encode())
	if x.void == nil {
		x.reopens = reopens
		x.guard.reportUnknown(x, x.ticket, "its handler wrote no response through the middleware; "+
			"call WriteHeader even for a 200, and under gin or echo wrap the whole engine, "+
			"or use an adapter from the docs ahead of any middleware that writes errors")
	}
}

// abandon fails the run, and leaves its repeats what is known in place of a response.
func (x *exchange) abandon(reason string) {
	if x.state() == StateCommitted {
		x.fail(broken.encode(), reason)
	} else {
		x.fail(abandoned.encode(), reason)
	}
}

// succeeded reports whether the status is the request's outcome for good, be it
// a success or a refusal.
func (x *exchange) succeeded() bool {
	if x.status < http.StatusBadRequest {
		return true
	}
	// Once the handler has been canceled, any error may be of our own making.
	return x.status < http.StatusInternalServerError && !saysNothingDone(x.status) && !x.cutShort()
}

// saysNothingDone reports whether a status turns a request away before its work.
func saysNothingDone(status int) bool {
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusRequestTimeout, http.StatusConflict,
		http.StatusMisdirectedRequest, http.StatusLocked, http.StatusTooEarly, http.StatusTooManyRequests,
		http.StatusServiceUnavailable:
		return true
	}
	return false
}

// encoded returns the handler's response as a result.
func (x *exchange) encoded() []byte {
	if x.unkept {
		return encodeNoResult("its response was too large or took over the connection, and was not kept")
	}
	header := x.early
	if header == nil {
		header = x.client.Header()
	}
	return encode(x.body, x.status, header, func(name string) bool { return replayable(name, header, x.outer) })
}

// deliver sends what was held back of the response, or a refusal if it is void.
func (x *exchange) deliver() {
	switch {
	case x.void != nil && x.streaming:
		panic(http.ErrAbortHandler) // the status has left, and only a broken stream can take it back
	case x.void == errCutShort:
		x.refuse(interrupted)
	case x.void != nil:
		x.refuse(uncommitted)
	default:
		if x.status != 0 && !x.streaming {
			respond(x.client, x.status, x.body)
		}
		maps.Copy(x.client.Header(), x.late)
	}
}

// refuse sends a problem in place of the handler's response.
func (x *exchange) refuse(p problem) {
	clear(x.client.Header())
	maps.Copy(x.client.Header(), x.outer)
	p.send(x.client)
}
