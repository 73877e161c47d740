package idempotency

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"
)

// A Config holds the settings of a [Guard]. The zero value is safe for a
// service that runs as one process.
type Config struct {
	// Store keeps the records. The default is a memory store of 256 MiB.
	Store Store

	// TTL is how long a result is kept, counted from the end of its run. The
	// default is 24 hours. Less than 5 minutes needs AllowShortTTL.
	TTL time.Duration

	// AllowShortTTL admits a TTL so short that a client's retries may outlast it.
	AllowShortTTL bool

	// Lease is how long a key stays blocked after its process dies. It is
	// renewed while the work runs. The default is 30 seconds.
	Lease time.Duration

	// Timeout is when the work's context ends. The default is 5 minutes.
	Timeout time.Duration

	// Wait is how long a duplicate waits for the run in flight. The default is
	// 5 seconds, and a negative value means not at all.
	Wait time.Duration

	// MaxBody is the size of the largest request body that may carry a key.
	// The default is 1 MiB.
	MaxBody int

	// MaxResult is the size of the largest response body, or result of Do,
	// that is saved. The default is 1 MiB.
	MaxResult int

	// RequireKey refuses a POST or PATCH that has no key.
	RequireKey bool

	// RefuseTakeover refuses a key whose run was cut short, until its TTL is
	// over. By default the work runs again, and [TookOver] tells it so.
	RefuseTakeover bool

	// FailOpen runs the work unguarded when the store cannot be asked, so that
	// it may be done twice. By default it is refused.
	FailOpen bool

	// OnError hears of each failure of the store and each lost lease. It may be
	// called from any goroutine, with a context that has the request's values.
	// The default logs with [slog.ErrorContext].
	OnError func(context.Context, error)
}

const minTTL = 5 * time.Minute

func (c Config) withDefaults() Config {
	c.TTL = cmp.Or(c.TTL, 24*time.Hour)
	c.Lease = cmp.Or(c.Lease, 30*time.Second)
	c.Timeout = cmp.Or(c.Timeout, 5*time.Minute)
	c.Wait = cmp.Or(c.Wait, 5*time.Second)
	c.MaxBody = cmp.Or(c.MaxBody, 1<<20)
	c.MaxResult = cmp.Or(c.MaxResult, 1<<20)
	if c.Store == nil {
		c.Store = NewMemoryStore(256 << 20)
	}
	if c.OnError == nil {
		c.OnError = func(ctx context.Context, err error) { slog.ErrorContext(ctx, err.Error()) }
	}
	return c
}

func (c Config) validate() error {
	switch {
	case c.TTL < time.Millisecond:
		return fmt.Errorf("idempotency: TTL is %v, and must be at least 1ms", c.TTL)
	case c.TTL < minTTL && !c.AllowShortTTL:
		return fmt.Errorf("idempotency: TTL is %v, which retries may outlast; use at least %v, or set AllowShortTTL", c.TTL, minTTL)
	case c.Lease < time.Millisecond:
		return fmt.Errorf("idempotency: Lease is %v, and must be at least 1ms", c.Lease)
	case c.Timeout < 0:
		return fmt.Errorf("idempotency: Timeout is %v, and must not be negative", c.Timeout)
	case c.MaxBody < 0 || c.MaxResult < 0:
		return errors.New("idempotency: MaxBody and MaxResult must not be negative")
	}
	return nil
}
