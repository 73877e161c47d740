package retrykit

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
)

// KeyedRequest is [Keyed] for code that has a request and no *http.Client. It
// returns a shallow copy of req that carries key, or req itself if that is not
// a POST or PATCH, or has a key already.
func KeyedRequest(key string, req *http.Request) *http.Request {
	if key == "" || !needsKey(req) {
		return req
	}
	if leftHost(req) {
		key = keyAt(req.URL.Host, key)
	}
	if _, empty := req.Header[keyHeader]; empty {
		return withKey(req, keyHeader, key) // net/http takes it for a keyed request already
	}
	return withKey(req, strings.ToLower(keyHeader), key)
}

func needsKey(req *http.Request) bool {
	return (req.Method == http.MethodPost || req.Method == http.MethodPatch) && keyOf(req.Header) == ""
}

// keyAt returns a stand-in for key, which tells host nothing about it. With no
// key at all, the caller's retries would have that host do the work twice.
func keyAt(host, key string) string {
	b := sha256.Sum256([]byte(host + " " + key))
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80 // some servers take only a UUID
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:16])
}

// leftHost reports whether redirects have led req away from the host that the
// caller named. Its subdomains count as that host, as they do for credentials.
func leftHost(req *http.Request) bool {
	first := firstRequest(req)
	if first == req {
		return false
	}
	return !strings.HasSuffix("."+strings.ToLower(req.URL.Host), "."+strings.ToLower(first.URL.Host))
}

// firstRequest returns the request, as it was sent, whose redirects led to req.
func firstRequest(req *http.Request) *http.Request {
	for req.Response != nil && req.Response.Request != nil {
		req = req.Response.Request
	}
	return req
}

// withKey returns a copy of req that carries key under the exact name given.
func withKey(req *http.Request, name, key string) *http.Request {
	keyed := *req
	keyed.Header = make(http.Header, len(req.Header)+1)
	for name, values := range req.Header {
		keyed.Header[name] = values
	}
	keyed.Header.Del(keyHeader) // it can be present but empty
	keyed.Header[name] = []string{key}
	return &keyed
}
