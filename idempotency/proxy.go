package idempotency

import (
	"cmp"
	"net/http"
	"net/http/httputil"
)

// sendingOnce returns next, or if that is a reverse proxy, a copy that does not
// send a request upstream twice because it has a key.
func sendingOnce(next http.Handler) http.Handler {
	proxy, ok := next.(*httputil.ReverseProxy)
	if !ok {
		return next
	}
	once := *proxy
	once.Transport = onceTransport{cmp.Or(proxy.Transport, http.DefaultTransport)}
	return &once
}

// An onceTransport hides a request's key from net/http, which resends a keyed
// request with no body when a reused connection breaks. It looks for the exact map
// key, so the name in lower case reaches the upstream without that effect.
type onceTransport struct{ base http.RoundTripper }

func (t onceTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if keys, ok := req.Header["Idempotency-Key"]; ok && req.Body == nil {
		req = req.Clone(req.Context())
		delete(req.Header, "Idempotency-Key")
		req.Header["idempotency-key"] = keys
	}
	return t.base.RoundTrip(req)
}
