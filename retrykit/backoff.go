package retrykit

import (
	"crypto/rand"
	"math/big"
	"time"
)

const defaultBase, defaultMaxWait = 500 * time.Millisecond, 30 * time.Second

// Backoff returns the wait after the given failed attempt, counted from 0: a
// random duration below 500 ms × 2^attempt, and below 30 s.
func Backoff(attempt int) time.Duration { return fullJitter(defaultBase, defaultMaxWait, attempt) }

func fullJitter(base, limit time.Duration, attempt int) time.Duration {
	if attempt < 0 {
		attempt = 0
	}
	if base <= limit>>uint(attempt) { // shifting base up could overflow
		limit = base << uint(attempt)
	}
	n, err := rand.Int(rand.Reader, big.NewInt(int64(limit)))
	if err != nil {
		return time.Duration(time.Now().Nanosecond()) % limit
	}
	return time.Duration(n.Int64())
}
