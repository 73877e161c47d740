package retrykit

import (
	"math"
	"time"
)

// maxServerWait is the longest wait that a server is granted.
const maxServerWait = 15 * time.Minute

// Cap limits a wait that was computed from a server's reply to 15 minutes.
//
// A negative d that can stand for a moment in the past gives 0. One of more
// than a century comes from an overflow, and gives the full 15 minutes.
func Cap(d time.Duration) time.Duration {
	const (
		century       = 100 * 365 * 24 * time.Hour
		untilZeroTime = math.MinInt64 // time.Until saturates at this
	)
	switch {
	case d > maxServerWait, d < -century && d != untilZeroTime:
		return maxServerWait
	case d < 0:
		return 0
	}
	return d
}
