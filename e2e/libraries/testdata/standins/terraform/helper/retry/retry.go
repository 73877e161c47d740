// Package retry has some of the signatures of the Terraform plugin SDK, and none of its code.
package retry

import (
	"context"
	"time"
)

type RetryError struct {
	Err       error
	Retryable bool
}

type RetryFunc func() *RetryError

func RetryContext(context.Context, time.Duration, RetryFunc) error { return nil }
func RetryableError(error) *RetryError                             { return nil }
func NonRetryableError(error) *RetryError                          { return nil }
