package retrykit

import (
	"context"
	"errors"
	"fmt"
	"net/http"
)

// A Reason says why a call that failed was not tried again.
type Reason string

// The reasons for giving up.
const (
	NotRetryable  Reason = "the failure is permanent"
	UnsafeWrite   Reason = "the write has no idempotency key and may have been applied"
	BodySpent     Reason = "the body cannot be sent again"
	OutOfAttempts Reason = "no attempts are left"
	OutOfBudget   Reason = "the retry budget is spent"
	OutOfTime     Reason = "the deadline leaves no time"
	Canceled      Reason = "the context was canceled"
	WaitTooLong   Reason = "the server asked for too long a wait"
	CircuitOpen   Reason = "the circuit breaker is open"
)

// An Error reports a call that was given up. [errors.Is] and [errors.As] see
// the last failure through it. With [Canceled] it also matches
// [context.Canceled], and with [OutOfTime] [context.DeadlineExceeded].
type Error struct {
	Reason   Reason
	Attempts int
	Err      error // the last failure, if there was one
}

func (e *Error) Error() string {
	if e.Err == nil {
		return "retrykit: not attempted: " + string(e.Reason)
	}
	return fmt.Sprintf("retrykit: gave up after attempt %d (%s): %v", e.Attempts, e.Reason, e.Err)
}

// Unwrap returns the last failure.
func (e *Error) Unwrap() error { return e.Err }

// Is reports whether target is the context error that e.Reason stands for.
func (e *Error) Is(target error) bool {
	return e.Reason == Canceled && target == context.Canceled ||
		e.Reason == OutOfTime && target == context.DeadlineExceeded
}

// Timeout reports whether time ran out, for the call or for its last attempt.
func (e *Error) Timeout() bool {
	var last interface{ Timeout() bool }
	return e.Reason == OutOfTime || errors.As(e.Err, &last) && last.Timeout()
}

// GaveUp returns the [Failure] of the last of some attempts, in an [Error] with the reason [OutOfAttempts].
func GaveUp(attempts int, resp *http.Response, err error) error {
	return &Error{Reason: OutOfAttempts, Attempts: attempts, Err: Failure(resp, err)}
}
