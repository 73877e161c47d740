package retrykit

import (
	"sync"
	"time"
)

// forgetAfter is how long a breaker remembers a failed host that nobody calls,
// beyond the cooldown.
const forgetAfter = 10 * time.Minute

// A breaker stops calls to hosts that keep failing. A nil breaker stops none.
type breaker struct {
	threshold int
	cooldown  time.Duration

	mu       sync.Mutex
	circuits map[string]circuit // only the hosts whose last attempt failed
	swept    time.Time
}

// A circuit is closed below the threshold of failures. From there on it is open
// until probeAt, and half-open after.
type circuit struct {
	failures int
	probeAt  time.Time
}

// admit reports whether an attempt may go to host now. A half-open circuit
// admits one and starts a new cooldown, so a probe that never reports back
// cannot keep it open for ever.
func (b *breaker) admit(host string) bool {
	if b == nil {
		return true
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	b.sweep(now)
	c, failing := b.circuits[host]
	if !failing || c.failures < b.threshold {
		return true
	}
	if now.Before(c.probeAt) {
		return false
	}
	b.circuits[host] = circuit{c.failures, now.Add(b.cooldown)}
	return true
}

// succeed closes the circuit of host.
func (b *breaker) succeed(host string) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.circuits, host)
}

// fail counts a failure of host, and reports whether its circuit is now open.
func (b *breaker) fail(host string) bool {
	if b == nil {
		return false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	failures := b.circuits[host].failures + 1
	b.circuits[host] = circuit{failures, time.Now().Add(b.cooldown)}
	return failures >= b.threshold
}

// sweep keeps the map from growing with every host that ever failed.
func (b *breaker) sweep(now time.Time) {
	if now.Sub(b.swept) < forgetAfter {
		return
	}
	b.swept = now
	for host, c := range b.circuits {
		if now.Sub(c.probeAt) > forgetAfter {
			delete(b.circuits, host)
		}
	}
}
