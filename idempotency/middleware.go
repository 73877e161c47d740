package idempotency

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
)

// Middleware returns middleware that runs a POST or PATCH once for each caller
// and Idempotency-Key, and replays the response to its repeats with the header
// "Idempotency-Replay: true". Other requests pass.
//
// scope names the caller, such as by the ID of the account that has logged in.
// Callers with one scope can get each other's responses. A keyed request whose
// scope is empty is refused. Middleware panics if scope is nil.
//
// The handler goes on if the client hangs up. Its context has the request's
// values, and ends at [Config.Timeout] or when the lease is lost.
//
// The statuses 401, 403, 408, 409, 421, 423, 425, 429 and 503 say that nothing was
// done, and free the key. Any other is replayed, a 500 too, and a panic is saved as
// a 500. The handler can overrule that with [NothingDone], [Rerunnable] and
// [Committed]. A handler that writes nothing leaves no success to replay, so it
// should call WriteHeader even for a 200.
//
// A replay does not reach the handler, so authentication belongs outside this middleware.
func (g *Guard) Middleware(scope func(*http.Request) string) func(http.Handler) http.Handler {
	if scope == nil {
		panic("idempotency: Middleware needs a scope function")
	}
	return func(next http.Handler) http.Handler { return &handler{g, scope, next} }
}

type handler struct {
	guard *Guard
	scope func(*http.Request) string
	next  http.Handler
}

func (h *handler) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	keys := req.Header["Idempotency-Key"]
	writes := req.Method == http.MethodPost || req.Method == http.MethodPatch
	if !writes || len(keys) == 0 && !h.guard.config.RequireKey {
		h.next.ServeHTTP(w, req)
		return
	}
	key, err := parseKey(keys)
	if err != nil {
		problem{http.StatusBadRequest, err.Error(), open}.send(w)
		return
	}
	scope := h.scope(req)
	if scope == "" {
		problem{http.StatusForbidden, "an Idempotency-Key needs a known caller", open}.send(w)
		return
	}
	body, err := readBody(req, h.guard.config.MaxBody)
	if err != nil {
		bodyProblem(err).send(w)
		return
	}
	content, err := contentOf(req, body)
	if err != nil {
		h.guard.report(req.Context(), "fingerprinting", key, err)
		contentProblem(err).send(w)
		return
	}

	t := h.guard.newTicket("request", scope, key, fingerprint(req, content))
	err = h.guard.admit(req.Context(), &t, func(stored [32]byte) bool { return stored == firstFingerprint(req, body) })
	switch {
	case errors.Is(err, errUnguarded):
		again := *req
		again.Body = io.NopCloser(bytes.NewReader(body))
		defer removeUploads(&again, req)
		h.next.ServeHTTP(w, &again)
	case err != nil:
		problemOf(err).send(w)
	case t.result != nil:
		replay(w, req, *t.result)
	default:
		x := &exchange{client: w}
		x.start(req.Context(), h.guard, t)
		x.serve(sendingOnce(h.next), req, body)
	}
}

// readBody returns all of the request's body, or an [http.MaxBytesError].
func readBody(req *http.Request, limit int) ([]byte, error) {
	if req.ContentLength > int64(limit) {
		return nil, &http.MaxBytesError{Limit: int64(limit)}
	}
	if req.Body == nil {
		return nil, nil
	}
	// A length that is only announced gets little memory.
	body := make([]byte, 0, min(max(req.ContentLength, 0), 32<<10)+1)
	for {
		n, err := req.Body.Read(body[len(body):cap(body)])
		body = body[:len(body)+n]
		switch {
		case len(body) > limit:
			return nil, &http.MaxBytesError{Limit: int64(limit)}
		case err == io.EOF, errors.Is(err, http.ErrBodyReadAfterClose):
			return body, nil
		case err != nil:
			return nil, err
		case len(body) == cap(body):
			body = slices.Grow(body, 512)
		}
	}
}

func bodyProblem(err error) problem {
	var tooLarge *http.MaxBytesError
	switch {
	case errors.As(err, &tooLarge):
		return problem{http.StatusRequestEntityTooLarge, fmt.Sprintf("the body has more than %d bytes", tooLarge.Limit), open}
	case errors.Is(err, os.ErrDeadlineExceeded):
		return problem{http.StatusRequestTimeout, "the body did not arrive in time", open}
	}
	return problem{http.StatusBadRequest, "the body is incomplete or malformed", open}
}

func contentProblem(err error) problem {
	if errors.Is(err, errBodyUnsized) {
		return problem{http.StatusLengthRequired, "a request with an Idempotency-Key and no body needs Content-Length: 0", open}
	}
	return problem{http.StatusInternalServerError, "the body cannot be compared with the Idempotency-Key's, so nothing was done", open}
}
