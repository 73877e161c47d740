package retrykit

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
)

const keyHeader = "Idempotency-Key"

// replayHeaders make net/http send a request again by itself when a reused
// connection breaks, with no wait and no limit. It looks for these exact map
// keys, so the same name in lower case reaches the server without that effect.
var replayHeaders = []string{keyHeader, "X-Idempotency-Key"}

// NewKey returns a new idempotency key, a random UUID. Make it once for an
// operation, before the first attempt.
func NewKey() string {
	var b [16]byte
	if _, err := rand.Read(b[:]); err != nil {
		// A key that might repeat would have a server drop a real operation.
		panic("retrykit: no randomness for a key: " + err.Error())
	}
	b[6] = b[6]&0x0f | 0x40 // version 4
	b[8] = b[8]&0x3f | 0x80 // RFC 9562 variant
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// Keyed returns a shallow copy of c that sends key as the Idempotency-Key of
// each POST or PATCH that has no key. Use it for the attempts of one operation
// only, and with a server that honours the header. A nil c stands for
// [http.DefaultClient].
//
// The copy sends no more requests than c would. To that end it spells the
// header in lower case, so a RoundTripper inside c finds it at
// Header["idempotency-key"] and not by Header.Get. Servers see no difference.
func Keyed(key string, c *http.Client) *http.Client {
	keyed := copyClient(c)
	keyed.Transport = &keyedTransport{inner{keyed.Transport}, key}
	return keyed
}

type keyedTransport struct {
	inner
	key string
}

func (t *keyedTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	return t.transport().RoundTrip(KeyedRequest(t.key, req))
}

// KeyedRequest is [Keyed] for code that has a request and no *http.Client. It
// returns a shallow copy of req that carries key, or req itself if that is not
// a POST or PATCH, or has a key already.
func KeyedRequest(key string, req *http.Request) *http.Request {
	if key == "" || !needsKey(req) {
		return req
	}
	if _, empty := req.Header[keyHeader]; empty {
		return withKey(req, keyHeader, key) // net/http takes it for a keyed request already
	}
	return withKey(req, strings.ToLower(keyHeader), key)
}

// KeyOr is for a RoundTripper that sets keys itself. It takes the key that
// [Keyed] has added out of header and returns it, or returns fallback if there
// is none:
//
//	req.Header.Set("Idempotency-Key", retrykit.KeyOr(req.Header, newID()))
func KeyOr(header http.Header, fallback string) string {
	name := strings.ToLower(keyHeader)
	if keys := header[name]; len(keys) > 0 {
		delete(header, name)
		return keys[0]
	}
	return fallback
}

func needsKey(req *http.Request) bool {
	return (req.Method == http.MethodPost || req.Method == http.MethodPatch) && keyOf(req.Header) == ""
}

// keyOf returns the idempotency key in header, under any vendor's name for it.
func keyOf(header http.Header) string {
	for name, values := range header {
		if len(values) > 0 && values[0] != "" && isKeyName(name) {
			return values[0]
		}
	}
	return ""
}

func isKeyName(name string) bool {
	const stem = "idempoten"
	for rest := name; len(rest) >= len(stem); rest = rest[1:] {
		if strings.EqualFold(rest[:len(stem)], stem) {
			return true
		}
	}
	return strings.EqualFold(name, "PayPal-Request-Id") ||
		strings.EqualFold(name, "Repeatability-Request-Id") ||
		strings.EqualFold(name, "X-Line-Retry-Key")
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

// keyFor returns a new key for req, unless req continues a keyed request that
// was redirected.
func keyFor(req *http.Request) string {
	if via := req.Response; via != nil && via.Request != nil {
		if key := keyOf(via.Request.Header); key != "" {
			return key
		}
	}
	return NewKey()
}

// preventReplay keeps a key from making net/http send req again by itself. It
// changes req, but not the header map that req shares with the caller.
func preventReplay(req *http.Request) {
	for _, name := range replayHeaders {
		values, ok := req.Header[name]
		if !ok {
			continue
		}
		if hasBody(req) {
			req.GetBody = nil
			return
		}
		req.Header = req.Header.Clone()
		delete(req.Header, name)
		req.Header[strings.ToLower(name)] = values
	}
}
