package idempotency

import (
	"context"
	"errors"
	mathrand "math/rand/v2"
	"time"
)

// A write is a change that the owner of a record makes to it.
type write struct {
	doing string
	do    func(s Store, ctx context.Context, c Claim, result []byte) error
}

var (
	saving    = write{"saving", Store.Save}
	renewing  = write{"renewing", func(s Store, ctx context.Context, c Claim, _ []byte) error { return s.Renew(ctx, c) }}
	releasing = write{"releasing", func(s Store, ctx context.Context, c Claim, _ []byte) error { return s.Release(ctx, c) }}
)

// write asks the store once.
func (g *Guard) write(ctx context.Context, w write, c Claim, result []byte) error {
	ctx, cancel := g.storeContext(ctx)
	defer cancel()
	return w.do(g.config.Store, ctx, c, result)
}

// lastWait is the longest wait of writeLater, whose attempts so span about two minutes.
const lastWait = 64 * time.Second

// writeLater makes a write in the background after a wait, and doubles the wait
// while it fails. This way an outage that ends leaves few keys unknown. It
// reports nothing, since its caller has reported the outage.
func (g *Guard) writeLater(ctx context.Context, wait time.Duration, w write, c Claim, result []byte) {
	time.AfterFunc(spread(wait), func() {
		err := g.write(ctx, w, c, result)
		if err != nil && !errors.Is(err, ErrLeaseLost) && wait < lastWait {
			g.writeLater(ctx, max(2*wait, time.Second), w, c, result)
		}
	})
}

// storeTimeout bounds each call to the store.
const storeTimeout = 5 * time.Second

// storeContext returns the context for one call to the store, which outlives ctx.
func (g *Guard) storeContext(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, ok := g.config.Store.(*memoryStore); ok {
		return ctx, func() {} // it never waits, and a timer would cost more than the call
	}
	return context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
}

// pause waits before another call to the store, from about 5 ms after attempt 0
// up to about 300 ms. It reports false if the deadline has passed or ctx ends.
func pause(ctx context.Context, attempt int, deadline time.Time) bool {
	left := time.Until(deadline)
	if left <= 0 {
		return false
	}
	select {
	case <-time.After(min(spread(5*time.Millisecond<<min(attempt, 6)), left)):
		return true
	case <-ctx.Done():
		return false
	}
}

// spread returns a random wait between a half and one and a half times d.
func spread(d time.Duration) time.Duration { return d/2 + mathrand.N(d+1) }
