package retrykit

import (
	"errors"
	"fmt"
	"net/http"
)

// Failure returns what went wrong in an attempt that is to be the last: err, or
// else an error that names the status of resp. Either may be nil, and the
// result never is. It closes the body of resp.
func Failure(resp *http.Response, err error) error {
	if resp != nil && resp.Body != nil {
		_ = resp.Body.Close()
	}
	switch {
	case err != nil:
		return err
	case resp != nil:
		return WithStatus(resp, fmt.Errorf("the server answered %d %s", resp.StatusCode, http.StatusText(resp.StatusCode)))
	}
	return errors.New("the attempt failed")
}

// GaveUp returns the [Failure] of the last of some attempts, in an [Error] with the reason [OutOfAttempts].
func GaveUp(attempts int, resp *http.Response, err error) error {
	return &Error{Reason: OutOfAttempts, Attempts: attempts, Err: Failure(resp, err)}
}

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
