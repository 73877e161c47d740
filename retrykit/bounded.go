package retrykit

import (
	"net/http"
	"time"
)

// boundedTimeout only has to tell a hang from the slowest answer. Long polls,
// language models and serverless functions are silent for up to 10 or 15 minutes.
const boundedTimeout = 16 * time.Minute

// Bounded returns a shallow copy of c whose requests cannot hang for ever. They
// fail after 16 minutes without progress: no part of the request taken, no
// response headers, or no byte for a Read of the response body. The error is a
// timeout, and matches [context.DeadlineExceeded]. A nil c stands for
// [http.DefaultClient].
//
// That outlasts a long poll, and unlike Client.Timeout it never cuts a transfer
// that is moving. Where you know how long a call may take, set a deadline: a call
// with a deadline, a Client.Timeout or a ResponseHeaderTimeout is left alone, as
// are an upgraded connection and a client from [NewClient].
//
// Bounded adds no retries, shares c's connections, and is cheap to call for
// each request.
func Bounded(c *http.Client) *http.Client {
	bounded := copyClient(c)
	if !isBounded(bounded.Transport) {
		bounded.Transport = &boundedTransport{inner{bounded.Transport}}
	}
	return bounded
}

type boundedTransport struct{ inner }

func (t *boundedTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	next := t.transport()
	if _, limited := req.Context().Deadline(); limited || isBounded(next) {
		return next.RoundTrip(req)
	}
	var w watchdog
	w.watch(req.Context(), req, boundedTimeout)
	return w.roundTrip(next, req)
}

func (*boundedTransport) bounded() bool { return true }
