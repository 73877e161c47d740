package idempotency

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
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
// values, and ends at [Config.Timeout] or when the lease is lost. A response that
// invites a retry, such as a 429 or any 5xx, frees the key unless the handler
// has called [Committed].
//
// Authentication, compression and [http.TimeoutHandler] belong outside this middleware.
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
		problem{http.StatusBadRequest, err.Error()}.send(w)
		return
	}
	scope := h.scope(req)
	if scope == "" {
		problem{http.StatusForbidden, "an Idempotency-Key needs a known caller"}.send(w)
		return
	}
	body, err := readBody(req, h.guard.config.MaxBody)
	if err != nil {
		bodyProblem(err).send(w)
		return
	}

	t, err := h.guard.admit(req.Context(), key, digest(nil, "request", scope, key), fingerprint(req, body))
	switch {
	case errors.Is(err, errUnguarded):
		again := *req
		again.Body = io.NopCloser(bytes.NewReader(body))
		h.next.ServeHTTP(w, &again)
	case err != nil:
		problemOf(err).send(w)
	case t.result != nil:
		replay(w, *t.result)
	default:
		x := &exchange{client: w}
		x.start(req.Context(), h.guard, t)
		x.serve(h.next, req, body)
	}
}

// fingerprint returns the digest of what a repeat must have in common with the request.
func fingerprint(req *http.Request, body []byte) [32]byte {
	if len(body) == 0 && len(req.PostForm) > 0 {
		body = []byte(req.PostForm.Encode()) // outer middleware has consumed it
	}
	return digest(body, req.Method, req.URL.EscapedPath(), req.URL.RawQuery)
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
		case err == io.EOF:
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
		return problem{http.StatusRequestEntityTooLarge, fmt.Sprintf("the body has more than %d bytes", tooLarge.Limit)}
	case errors.Is(err, os.ErrDeadlineExceeded):
		return problem{http.StatusRequestTimeout, "the body did not arrive in time"}
	}
	return problem{http.StatusBadRequest, "the body is incomplete or malformed"}
}

func replay(w http.ResponseWriter, saved result) {
	if saved.status == noResult {
		problem{http.StatusGone, "the request was processed, but " + string(saved.body)}.send(w)
		return
	}
	saved.header.Set("Idempotency-Replay", "true")
	saved.send(w)
}

func (r result) send(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header)
	w.WriteHeader(r.status)
	if len(r.body) > 0 {
		_, _ = w.Write(r.body) // a client that misses it asks again
	}
}
