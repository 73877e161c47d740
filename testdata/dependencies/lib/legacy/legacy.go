// Package legacy keeps an old name for a helper that has moved.
package legacy

import "example.com/lib/again"

type Op = func() error

func Forever(op Op) error { return again.Forever(op) }
