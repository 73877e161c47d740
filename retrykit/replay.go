package retrykit

import (
	"net/http"
	"strings"
)

// replayHeaders make net/http send a request again by itself when a reused
// connection breaks, with no wait and no limit. It looks for these exact map
// keys, so the same name in lower case reaches the server without that effect.
var replayHeaders = []string{keyHeader, "X-Idempotency-Key"}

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
