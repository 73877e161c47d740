package retrykit

import (
	"net/http"
	"time"
)

// boundedTimeout is longer than an attempt's, because Bounded is put on calls
// that nothing may retry.
const boundedTimeout = time.Minute

// Bounded returns a shallow copy of c whose requests fail once they have made
// no progress for a minute: no part of the request taken, no response headers,
// or no byte for a Read of the response body. The error is a timeout, and
// matches [context.DeadlineExceeded]. A nil c stands for [http.DefaultClient].
//
// Unlike Client.Timeout it never cuts a transfer that is moving, and the time
// that the caller takes to supply the request's body, or between its reads of
// the response's, does not count. An upgraded connection is left alone, and so
// is a client from [NewClient], which bounds each attempt.
// So is a call that has a limit already, be it a longer one: a deadline, a
// Client.Timeout or a ResponseHeaderTimeout.
// Bounded adds no retries, shares c's connections, and is cheap to call for
// each request.
func Bounded(c *http.Client) *http.Client {
	bounded := copyClient(c)
	if !isBounded(bounded.Transport) {
		bounded.Transport = &boundedTransport{inner{bounded.Transport}}
	}
	return bounded
}

// BoundedFunc is [Bounded] for a function that sends one request, such as the
// Do method of an interface:
//
//	resp, err := retrykit.BoundedFunc(doer.Do)(req)
func BoundedFunc(send func(*http.Request) (*http.Response, error)) func(*http.Request) (*http.Response, error) {
	return (&boundedTransport{inner{sendFunc(send)}}).RoundTrip
}

type sendFunc func(*http.Request) (*http.Response, error)

func (send sendFunc) RoundTrip(req *http.Request) (*http.Response, error) { return send(req) }

func isBounded(transport http.RoundTripper) bool {
	switch t := transport.(type) {
	case *boundedTransport, *retryTransport:
		return true
	case *http.Transport:
		return t.ResponseHeaderTimeout > 0
	case *keyedTransport:
		return isBounded(t.next)
	}
	return false
}

type boundedTransport struct{ inner }

func (t *boundedTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if _, limited := req.Context().Deadline(); limited {
		return t.transport().RoundTrip(req)
	}
	var w watchdog
	w.watch(req.Context(), req, boundedTimeout)
	return w.roundTrip(t.transport(), req)
}
