package retrykit

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"
)

// Reading a discarded response to its end saves the connection, which is worth
// no more than this.
const (
	drainBytes = 64 << 10
	drainTime  = 250 * time.Millisecond
)

// An attempt is one exchange of the retrying transport.
type attempt struct {
	watchdog
	trace  httptrace.ClientTrace
	newKey bool // the key was made for this call, and goes out for the first time

	// The connections that net/http asked for and got, and the responses that
	// began on them. They include those of any request that an inner transport
	// makes with the same context, such as for a token.
	sought, got, replies atomic.Int32
}

func newAttempt(req *http.Request, timeout time.Duration) *attempt {
	a := new(attempt)
	a.trace.GotConn = func(httptrace.GotConnInfo) { a.got.Add(1) }
	a.trace.GotFirstResponseByte = func() { a.replies.Add(1) }
	if !repeatable(req) {
		a.trace.GetConn = func(string) { a.sought.Add(1) }
	}
	a.watch(httptrace.WithClientTrace(req.Context(), &a.trace), req, timeout)
	preventReplay(&a.req)
	return a
}

// repeatable reports whether the server can get req twice without harm.
func repeatable(req *http.Request) bool {
	switch req.Method {
	case "", http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace, http.MethodPut, http.MethodDelete, "QUERY":
		return true
	}
	return keyOf(req.Header) != "" || conditional(req.Header)
}

// conditional reports whether a write has a precondition that its own success would end.
// If-Unmodified-Since is none: it counts whole seconds, and a server may ignore it.
func conditional(header http.Header) bool {
	version := header.Get("If-Match")
	return version != "" && version != "*" || header.Get("If-None-Match") == "*"
}

// replays returns how often net/http sent the request again by itself, as it
// does for a GET when a reused connection breaks. Each time left a connection
// without a reply, as did the attempt itself if it ended in an error.
func (a *attempt) replays(err error) int {
	unanswered := int(a.got.Load() - a.replies.Load())
	if err != nil {
		unanswered--
	}
	return unanswered
}

// neverLeft reports whether net/http looked for a connection and got none. A
// dial error is no such proof, since it can follow a replay. Nor is silence
// from the trace, which another kind of transport may ignore.
func (a *attempt) neverLeft() bool {
	return a.sought.Load() > 0 && a.got.Load() == 0
}

// failure judges an error, or a response with a status of 400 or more.
func (a *attempt) failure(req *http.Request, resp *http.Response, err error) failure {
	var f failure
	if err != nil {
		f = failureOf(err)
		f.effect, f.local = mayBeRunning, a.bodyFailed()
		if errors.Is(err, errNoResult) {
			f.final = NotRetryable
		}
		if a.neverLeft() {
			f.effect = unapplied
		}
	} else {
		f = failureOfResponse(resp, !a.newKey && keyOf(req.Header) != "")
	}
	switch {
	case f.final != "":
	case f.effect != unapplied && !repeatable(req):
		f.final = UnsafeWrite
	case hasBody(req) && req.GetBody == nil:
		f.final = BodySpent
	}
	return f
}

func (a *attempt) bodies() []*upload {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.uploads
}

// bodyFailed reports whether reading the request's body gave an error.
func (a *attempt) bodyFailed() bool {
	for _, u := range a.bodies() {
		if u.failed.Load() {
			return true
		}
	}
	return false
}

// abandon closes the request's body, and returns a channel that is closed once
// its last Read has returned. net/http can read on after it has a response, and
// would take bytes from the next attempt if GetBody rewinds the same source.
func (a *attempt) abandon() <-chan struct{} {
	idle := make(chan struct{})
	go func() {
		defer close(idle)
		for _, u := range a.bodies() {
			_ = u.Close()
			u.awaitRead()
		}
	}()
	return idle
}

// discard drains and closes the attempt's response, if it had one.
func (a *attempt) discard(resp *http.Response) {
	if resp == nil || resp.Body == nil {
		return
	}
	timer := time.AfterFunc(drainTime, a.cancel)
	defer timer.Stop()
	// An error here costs the connection and no more.
	_, _ = io.CopyN(io.Discard, resp.Body, drainBytes)
	_ = resp.Body.Close()
}
