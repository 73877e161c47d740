package retrykit

import (
	"crypto/rand"
	"math/big"
	"time"
)

// Jitter returns d lengthened by a random amount of up to half of d.
func Jitter(d time.Duration) time.Duration {
	if d <= 0 {
		return d
	}
	spread := d / 2
	if room := 1<<63 - 1 - d; spread > room {
		spread = room
	}
	if n, err := rand.Int(rand.Reader, big.NewInt(int64(spread)+1)); err == nil {
		d += time.Duration(n.Int64())
	}
	return d
}
