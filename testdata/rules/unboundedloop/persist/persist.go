// Package persist holds general retry functions.
package persist

import (
	"context"
	"math/rand/v2"
	"time"
)

type Policy struct {
	Max  int // 0 means no limit
	Wait time.Duration
}

func (p Policy) Do(op func() error) error {
	for n := 1; ; n++ {
		if err := op(); err == nil || p.Max > 0 && n >= p.Max {
			return err
		}
		time.Sleep(rand.N(p.Wait))
	}
}

// Get can never give up, so the finding is here and not at its callers.
func Get[T any](op func() (T, error)) T {
	for { // want "for as long as"
		if v, err := op(); err == nil {
			return v
		}
		time.Sleep(rand.N(time.Second))
	}
}

func Until(ctx context.Context, op func() error) error {
	for op() != nil {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(time.Second)):
		}
	}
	return nil
}
