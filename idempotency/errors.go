package idempotency

import "errors"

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
	// result was too large, or it failed after [Committed].
	ErrNoResult = errors.New("idempotency: the work has run, but its result was not kept")

	// ErrAbandoned means that a run of the key was cut short, and that
	// [Config.RefuseTakeover] forbids another.
	ErrAbandoned = errors.New("idempotency: a run of the key was cut short, and its outcome is unknown")
)

// ErrLeaseLost means that a run no longer holds its key. A [Store] returns it,
// and it becomes the [context.Cause] of the work's context.
var ErrLeaseLost = errors.New("idempotency: the lease on the key was lost")
