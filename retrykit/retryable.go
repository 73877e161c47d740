package retrykit

import "net/http"

// Retryable reports whether an HTTP status is worth another attempt: 408, 425,
// 429, 500, 502, 503, 504, Cloudflare's 520 to 524, or 529 for an overload.
func Retryable(status int) bool {
	switch status {
	case http.StatusRequestTimeout, http.StatusTooEarly, http.StatusTooManyRequests,
		http.StatusInternalServerError, http.StatusBadGateway,
		http.StatusServiceUnavailable, http.StatusGatewayTimeout,
		520, 521, 522, 523, 524, 529:
		return true
	}
	return false
}
