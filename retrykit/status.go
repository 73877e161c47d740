package retrykit

import (
	"errors"
	"net/http"
)

// WithStatus notes on err the status of the response that it was made from, for
// [StatusOf]. The note changes neither the message nor what [errors.Is] and
// [errors.As] find. If either argument is nil, the result is err.
func WithStatus(resp *http.Response, err error) error {
	if resp == nil || err == nil {
		return err
	}
	return &notedError{err: err, status: resp.StatusCode}
}

// KeepStatus is [WithStatus] for an error that is made from the text of cause,
// and does not wrap it. It passes on the note that cause has, and nothing else.
func KeepStatus(cause, err error) error {
	status := StatusOf(cause)
	if status == 0 || err == nil {
		return err
	}
	return &notedError{err: err, status: status}
}

// StatusOf returns the status that [WithStatus] noted on err or on an error that it wraps, or 0.
func StatusOf(err error) int {
	var noted *notedError
	if errors.As(err, &noted) {
		return noted.status
	}
	return 0
}

type notedError struct {
	err    error
	status int
}

func (e *notedError) Error() string { return e.err.Error() }

func (e *notedError) Unwrap() error { return e.err }
