package retrykit

import "time"

// A vigil lasts for this many of the policy's timeouts, and for leastVigil.
const (
	vigilTimeouts = 4
	leastVigil    = time.Minute
)

// A vigil waits out an attempt that the call lost sight of, while the server
// answers that its key is in use. To give up then would report a failure for
// work that is about to succeed, so these polls cost no attempts and no budget.
type vigil struct {
	lost  bool      // an attempt may still be running
	since time.Time // the first poll
	polls int
}

// extend notes the effect of an attempt. It returns the wait before the next,
// and whether that is a poll.
func (v *vigil) extend(e effect, wait, timeout time.Duration) (time.Duration, bool) {
	v.lost = v.lost || e == mayBeRunning
	if !v.lost || e != keyInUse {
		return wait, false
	}
	if v.polls == 0 {
		v.since = time.Now()
	}
	kept := time.Since(v.since)
	if kept >= leastVigil && kept/vigilTimeouts >= timeout {
		return wait, false
	}
	v.polls++
	// However short the backoff, this keeps the polls few.
	if least := kept / 8; wait < least {
		wait = least
	}
	return wait, true
}
