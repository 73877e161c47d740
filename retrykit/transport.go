package retrykit

import (
	"errors"
	"net/http"
)

// NewClient returns a client that retries over [http.DefaultTransport], as
// [NewTransport] describes. Keep and share it: the budget and the breakers live
// in the client.
func NewClient(options ...Option) *http.Client {
	return &http.Client{Transport: NewTransport(nil, options...)}
}

// NewTransport returns a RoundTripper that sends requests through next, or
// [http.DefaultTransport] if next is nil, and tries again after a transport
// error or a [Retryable] status.
//
// A request whose method is not idempotent, such as a POST or a PATCH, is sent
// again only if it has an idempotency key in a header, was answered with 429,
// or provably never left. A body is sent again only if GetBody renews it.
//
// On giving up, the transport returns the last response unread, or else an
// [*Error]. [Why] gives the reason in both cases.
func NewTransport(next http.RoundTripper, options ...Option) http.RoundTripper {
	return &retryTransport{inner{next}, NewPolicy(options...)}
}

type retryTransport struct {
	inner
	policy *Policy
}

func (t *retryTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL == nil {
		closeBody(req)
		return nil, errors.New("retrykit: nil Request.URL")
	}
	if spent, ok := req.Body.(failingBody); ok {
		return nil, &Error{Reason: BodySpent, Err: spent.err}
	}
	if t.policy.autoKey && needsKey(req) {
		req = withKey(req, keyHeader, keyFor(req))
	}
	ctx := req.Context()
	c := call{policy: t.policy, host: req.URL.Host, request: req}
	for next := req; ; {
		if reason := c.begin(ctx); reason != "" {
			closeBody(next)
			return nil, c.giveUp(reason)
		}
		a := newAttempt(next, t.policy.timeout)
		resp, err := a.roundTrip(t.transport(), next)
		c.countReplays(a.replays())
		if err == nil && resp.StatusCode < http.StatusBadRequest {
			c.succeed()
			return resp, nil
		}

		wait, reason := c.fail(ctx, a.failure(req, resp, err))
		if reason != "" && resp != nil {
			setReason(resp, reason)
			return resp, nil
		}
		if reason == "" {
			a.discard(resp)
			reason = c.pause(ctx, wait)
		}
		if reason != "" {
			return nil, c.giveUp(reason)
		}
		if next, err = rewind(req); err != nil {
			c.last.err = err
			return nil, c.giveUp(BodySpent)
		}
	}
}

// closeBody does a RoundTripper's duty for a request that it will not send.
func closeBody(req *http.Request) {
	if req.Body != nil {
		_ = req.Body.Close()
	}
}
