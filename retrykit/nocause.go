//go:build !go1.21
// +build !go1.21

package retrykit

import "context"

// withCause stands in for the one in cause.go, under an older toolchain.
func withCause(_ context.Context, err error) error { return err }
