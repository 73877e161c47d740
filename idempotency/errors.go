package idempotency

import (
	"errors"
	"fmt"
)

// The reasons for which [Guard.Do] neither runs the work nor has its result.
// Only ErrInFlight and ErrUnavailable are worth a retry.
var (
	// ErrInFlight means that another run of the key has yet to end.
	ErrInFlight = errors.New("idempotency: the key is in use by a run that has yet to end")

	// ErrUnavailable means that the store failed, is full, or holds a record
	// that cannot be read.
	ErrUnavailable = errors.New("idempotency: the store is unavailable")

	// ErrMismatch means that the key was first used with another payload.
	ErrMismatch = errors.New("idempotency: the key was first used with another payload")

	// ErrNoResult means that the work has run and left nothing to replay: its
	// result was too large, or it failed or was cut short after [Committed].
	ErrNoResult = errors.New("idempotency: the work has run, but its result was not kept")

	// ErrAbandoned means that a run of the key panicked or was cut short, so that
	// nobody knows what it did.
	ErrAbandoned = errors.New("idempotency: a run of the key was cut short, and its outcome is unknown")
)

// ErrLeaseLost means that a run no longer holds its key. A [Store] returns it,
// and it becomes the [context.Cause] of the work's context.
var ErrLeaseLost = errors.New("idempotency: the lease on the key was lost")

// ErrNothingToSettle is the refusal of [Guard.Settle] and [Guard.Reopen].
var ErrNothingToSettle = errors.New("idempotency: the key is in flight, has a known outcome, or has no record")

// An UnknownError tells [Config.OnError] of a key whose work may or may not have
// been done, and will not run again. It comes when a run ends so, and with each
// repeat of the key. It matches [ErrAbandoned].
type UnknownError struct {
	ID         string // of the record, for [Guard.Settle] and [Guard.Reopen]
	Scope, Key string
	Reason     string
}

// Error leaves out the scope, which may be a secret.
func (e *UnknownError) Error() string {
	return fmt.Sprintf("idempotency: the outcome of key %q (ID %s) is unknown: %s", e.Key, e.ID, e.Reason)
}

// Is reports whether target is [ErrAbandoned].
func (e *UnknownError) Is(target error) bool { return target == ErrAbandoned }
