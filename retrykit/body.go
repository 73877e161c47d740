package retrykit

import "net/http"

func hasBody(req *http.Request) bool {
	return req.Body != nil && req.Body != http.NoBody
}
