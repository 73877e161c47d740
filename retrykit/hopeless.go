package retrykit

import "net/http"

// Hopeless reports whether an HTTP status says that no further attempt at the
// same request can succeed: any 4xx but 408, 409, 421, 423, 425 and 429.
// The rest, such as 409 and 501, are left to the caller's judgement.
func Hopeless(status int) bool {
	switch status {
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusMisdirectedRequest,
		http.StatusLocked, http.StatusTooEarly, http.StatusTooManyRequests:
		return false
	}
	return status >= 400 && status < 500
}
