package retrykit

import (
	"net/http"
	"net/url"
	"strings"
)

// BoundedFunc is [Bounded] for a function that sends one request, such as the
// Do method of an interface. Its timeout comes as a [*url.Error], like a client's.
//
//	resp, err := retrykit.BoundedFunc(doer.Do)(req)
//
// It sees the request's deadline, but no limit inside send. For a call that may
// be silent for longer than 16 minutes, set a deadline.
func BoundedFunc(send func(*http.Request) (*http.Response, error)) func(*http.Request) (*http.Response, error) {
	transport := &boundedTransport{inner{sendFunc(send)}}
	return func(req *http.Request) (*http.Response, error) {
		resp, err := transport.RoundTrip(req)
		if _, stalled := err.(stallError); stalled {
			err = &url.Error{Op: opName(req.Method), URL: req.URL.Redacted(), Err: err}
		}
		return resp, err
	}
}

// opName spells a method as http.Client does in its errors.
func opName(method string) string {
	if method == "" {
		return "Get"
	}
	return method[:1] + strings.ToLower(method[1:])
}

type sendFunc func(*http.Request) (*http.Response, error)

func (send sendFunc) RoundTrip(req *http.Request) (*http.Response, error) { return send(req) }
