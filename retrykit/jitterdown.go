package retrykit

import "time"

// JitterDown returns d shortened by a random amount of up to a quarter of d.
// It is [Jitter] for a wait that must stay within a maximum.
func JitterDown(d time.Duration) time.Duration {
	if d <= 0 {
		return d
	}
	return d - (Jitter(d/2) - d/2)
}
