package retrykit

import (
	"crypto/tls"
	"errors"
	"net/http"
	"strings"
)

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

// Hopeless reports whether an HTTP status says that no further attempt at the
// same request can succeed: any 4xx but 408, 409, 421, 423, 425 and 429.
//
// It is not the opposite of [Retryable]. A 409 or a 501 is neither, and is left
// to the caller's judgement.
func Hopeless(status int) bool {
	switch status {
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusMisdirectedRequest,
		http.StatusLocked, http.StatusTooEarly, http.StatusTooManyRequests:
		return false
	}
	return status >= 400 && status < 500
}

// Permanent marks err as not worth another attempt. The mark is found through
// any wrapping, and changes neither the message nor what [errors.Is] and
// [errors.As] find. Permanent(nil) is nil.
func Permanent(err error) error {
	if err == nil {
		return nil
	}
	return permanentError{err}
}

// IsPermanent reports whether no further attempt can mend err: it was marked by
// [Permanent], a certificate was refused, or the request is malformed.
func IsPermanent(err error) bool {
	return errors.As(err, new(permanentError)) || errors.As(err, new(tls.RecordHeaderError)) || readsPermanent(err)
}

// readsPermanent looks for one of permanentMessages in err and all that it wraps.
func readsPermanent(err error) bool {
	if err == nil {
		return false
	}
	message := err.Error()
	for _, prefix := range permanentMessages {
		if strings.HasPrefix(message, prefix) {
			return true
		}
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			if readsPermanent(part) {
				return true
			}
		}
	}
	return readsPermanent(errors.Unwrap(err))
}

// permanentMessages begin the errors for which the standard library has no
// type, or none in every Go version.
var permanentMessages = []string{
	"x509: ",
	"tls: failed to verify certificate",
	"tls: bad certificate",
	"tls: certificate required",
	"tls: expired certificate",
	"tls: revoked certificate",
	"tls: unknown certificate",
	"tls: unsupported certificate",
	"unsupported protocol scheme",
	"net/http: invalid ",
	"http: no Host in request URL",
	"http: nil Request.",
	"http: ContentLength=",
	"http: Request.ContentLength=",
	"http: server gave HTTP response to HTTPS client",
}

type permanentError struct{ error }

func (e permanentError) Unwrap() error { return e.error }
