package retrykit

import (
	"context"
	"errors"
	"fmt"
	"net/http"
)

var errBodySpent = errors.New("retrykit: an earlier attempt used up the request's body, and the request has no GetBody")

// Rewound returns a shallow copy of req with a fresh body from req.GetBody.
// Call it for every attempt, the first too:
//
//	resp, err := client.Do(retrykit.Rewound(req))
//
// If req has a body but no GetBody, the first call moves that body from req to
// the copy. Later copies, and a copy for which GetBody failed, are never sent:
// the client returns a permanent error that says why.
func Rewound(req *http.Request) *http.Request {
	_, spent := req.Body.(failingBody)
	if hasBody(req) && req.GetBody == nil && !spent {
		first := *req
		req.Body = failingBody{Permanent(errBodySpent)}
		return &first
	}
	fresh, err := rewind(req)
	if err != nil {
		fresh = req.WithContext(failedContext{req.Context(), err})
		fresh.Body, fresh.GetBody = failingBody{err}, nil
	}
	return fresh
}

// rewind returns a copy of req that can be sent after req has been.
func rewind(req *http.Request) (*http.Request, error) {
	fresh := *req
	if !hasBody(req) {
		return &fresh, nil
	}
	if req.GetBody == nil {
		return nil, Permanent(errBodySpent)
	}
	body, err := req.GetBody()
	if err != nil {
		return nil, Permanent(fmt.Errorf("retrykit: rewinding the request's body: %w", err))
	}
	fresh.Body = body
	return &fresh, nil
}

type failingBody struct{ err error }

func (b failingBody) Read([]byte) (int, error) { return 0, b.err }
func (failingBody) Close() error               { return nil }

// A failedContext stops a request before its headers leave, which a failingBody
// alone would not.
type failedContext struct {
	context.Context
	err error
}

func (c failedContext) Err() error { return c.err }

func (failedContext) Done() <-chan struct{} {
	done := make(chan struct{})
	close(done)
	return done
}
