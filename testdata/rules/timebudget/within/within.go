// Package within retries for as long as its caller says.
package within

import (
	"context"
	"math/rand/v2"
	"time"
)

func Do(total time.Duration, op func(context.Context) error) {
	ctx, cancel := context.WithTimeout(context.Background(), total)
	defer cancel()
	for op(ctx) != nil {
		select {
		case <-ctx.Done():
			return
		case <-time.After(rand.N(time.Second)):
		}
	}
}
