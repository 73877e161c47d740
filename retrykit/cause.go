//go:build go1.21
// +build go1.21

package retrykit

import (
	"context"
	"errors"
	"fmt"
)

// withCause adds to err, which may be nil, the cause that ctx was ended with.
func withCause(ctx context.Context, err error) error {
	switch cause := context.Cause(ctx); {
	case cause == nil, cause == ctx.Err(), errors.Is(err, cause):
		return err
	case err == nil:
		return cause
	default:
		return fmt.Errorf("%w (%w)", err, cause)
	}
}
