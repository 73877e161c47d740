package retrykit

import (
	"crypto/tls"
	"errors"
	"strings"
)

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
