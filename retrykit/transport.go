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
// again only if it has an idempotency key or a precondition in a header, was
// answered with 421 or 429, or provably never left. A body is sent again only if
// GetBody renews it. If an attempt with a key goes unanswered and the next gets
// 409, the first is taken to be running still, and is waited for. A failure
// that the server marks as a replay is final.
//
// On giving up, the transport returns the last response unread, or else an
// [*Error]. [Why] gives the reason in both cases.
func NewTransport(next http.RoundTripper, options ...Option) http.RoundTripper {
	return &retryTransport{inner: inner{next}, policy: NewPolicy(options...)}
}

type retryTransport struct {
	inner
	policy  *Policy
	suspect suspect
}

func (*retryTransport) bounded() bool { return true }

func (t *retryTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL == nil {
		closeBody(req)
		return nil, errors.New("retrykit: nil Request.URL")
	}
	if spent, ok := req.Body.(failingBody); ok {
		return nil, &Error{Reason: BodySpent, Err: spent.err}
	}
	autoKey := t.policy.autoKey && needsKey(req) && !leftHost(req)
	if autoKey {
		req = withKey(req, keyHeader, keyFor(req))
	}
	ctx := req.Context()
	c := call{policy: t.policy, host: req.URL.Host, request: req}
	c.cancel = req.Cancel //nolint:staticcheck // deprecated, but net/http still obeys it
	for next := req; ; {
		if reason := c.begin(ctx); reason != "" {
			closeBody(next)
			return nil, c.giveUp(ctx, reason)
		}
		a := newAttempt(next, t.policy.timeout)
		a.newKey = autoKey && c.attempts == 1
		t.suspect.retire(&a.req)
		resp, err := a.roundTrip(t.transport(), next)
		t.suspect.note(&a.req, resp, err)
		c.countReplays(a.replays(err))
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
			return nil, c.giveUp(ctx, reason)
		}
		if next, reason = renew(&c, a); reason != "" {
			return nil, c.giveUp(ctx, reason)
		}
	}
}

// renew returns the request for the attempt after a, once a has let go of the body.
func renew(c *call, a *attempt) (*http.Request, Reason) {
	ctx := c.request.Context()
	if !c.await(ctx, a.abandon(), c.policy.timeout) {
		if reason := c.ended(ctx); reason != "" {
			return nil, reason
		}
		return nil, BodySpent
	}
	next, err := rewind(c.request)
	if err != nil {
		c.last.err = err
		return nil, BodySpent
	}
	return next, ""
}

// keyFor returns a new key for req, unless req continues a keyed request that
// was redirected.
func keyFor(req *http.Request) string {
	if key := keyOf(firstRequest(req).Header); key != "" {
		return key
	}
	return NewKey()
}

// closeBody does a RoundTripper's duty for a request that it will not send.
func closeBody(req *http.Request) {
	if req.Body != nil {
		_ = req.Body.Close()
	}
}
