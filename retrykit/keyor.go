package retrykit

import (
	"net/http"
	"strings"
)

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
