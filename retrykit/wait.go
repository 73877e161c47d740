package retrykit

import (
	"context"
	"crypto/rand"
	"math"
	"math/big"
	"time"
)

const (
	defaultBase    = 500 * time.Millisecond
	defaultMaxWait = 30 * time.Second
)

// Backoff returns the wait after the given failed attempt, counted from 0: a
// random duration below 500 ms × 2^attempt, and below 30 s.
func Backoff(attempt int) time.Duration {
	return fullJitter(defaultBase, defaultMaxWait, attempt)
}

// Jitter returns d lengthened by a random amount of up to half of d. It never
// shortens d, so it is safe on a wait that a server asked for.
func Jitter(d time.Duration) time.Duration {
	if d <= 0 {
		return d
	}
	spread := d / 2
	if room := math.MaxInt64 - d; spread > room {
		spread = room
	}
	return d + randomBelow(spread+1)
}

// Sleep waits for d. If ctx ends first, or has ended, it returns ctx.Err().
func Sleep(ctx context.Context, d time.Duration) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// fullJitter returns a random duration below min(limit, base × 2^n).
func fullJitter(base, limit time.Duration, n int) time.Duration {
	if n < 0 {
		n = 0
	}
	// Shifting the limit down cannot overflow, as shifting the base up could.
	if base <= limit>>uint(n) {
		limit = base << uint(n)
	}
	return randomBelow(limit)
}

// randomBelow returns a duration in [0, limit), for a positive limit. It avoids
// math/rand, which a program can seed alike in every process.
func randomBelow(limit time.Duration) time.Duration {
	n, err := rand.Int(rand.Reader, big.NewInt(int64(limit)))
	if err != nil {
		return time.Duration(time.Now().Nanosecond()) % limit
	}
	return time.Duration(n.Int64())
}
