package idempotency

import (
	"context"
	"errors"
	"sync"
	"time"
)

// A lease renews the claim of a run, and cancels the run if that is lost or its
// time is up. It goes on past the timeout, since work that ignores its context
// is still live.
//
// Most runs end before the first renewal, and cost one timer and no goroutine.
type lease struct {
	run *run

	mu      sync.Mutex // held through a renewal, so that none follows stop
	stopped bool
	renewal *time.Timer
	expiry  *time.Timer // from the first renewal on
	timeout *time.Timer // likewise
}

func (l *lease) start(r *run) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.run = r
	first := min(r.claim.Lease/3, r.guard.config.Timeout)
	l.renewal = time.AfterFunc(first-time.Since(r.sent), l.renew)
}

func (l *lease) renew() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.stopped {
		return
	}
	r, term := l.run, l.run.claim.Lease
	if l.expiry == nil {
		deadline, _ := r.Deadline()
		l.timeout = time.AfterFunc(time.Until(deadline), func() { r.cancel(context.DeadlineExceeded) })
		l.expiry = time.AfterFunc(term-time.Since(r.sent), l.lose)
	}

	// The term counts from before the call, so it ends here no later than in the store.
	sent := time.Now()
	err := r.guard.write(r, renewing, r.claimIn(r.state()), nil)
	switch {
	case err == nil:
		l.expiry.Reset(term - time.Since(sent))
		l.renewal.Reset(term/3 - time.Since(sent))
	case errors.Is(err, ErrLeaseLost):
		l.lose()
	default:
		l.renewal.Reset(term / 10)
	}
	r.report(renewing.doing, err)
}

func (l *lease) lose() { l.run.cancel(ErrLeaseLost) }

func (l *lease) stop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stopped = true
	l.renewal.Stop()
	if l.expiry != nil {
		l.expiry.Stop()
		l.timeout.Stop()
	}
}
