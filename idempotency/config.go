package idempotency

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"
)

// A Config holds the settings of a [Guard]. Service and Store are required.
type Config struct {
	// Service names the service, such as "billing", and keeps its keys apart from
	// those of others in the store. It must be the same in all the service's
	// processes and releases, since a new name forgets every key.
	Service string

	// Store keeps the records.
	Store Store

	// TTL is how long a result is kept, counted from the end of its run. The
	// default is 24 hours. Less than 5 minutes needs AllowShortTTL.
	TTL time.Duration

	// AllowShortTTL admits a TTL so short that a client's retries may outlast it.
	AllowShortTTL bool

	// Lease is how long a run counts as in flight after its process dies. It is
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

	// Rerunnable says of all the guard's work that it may run again after a
	// failure or a crash, as the function [Rerunnable] does for one run. By
	// default such a key gets a final error.
	Rerunnable bool

	// FailOpen runs the work unguarded when the store cannot be asked, so that
	// it may be done twice. By default it is refused.
	FailOpen bool

	// OnError hears of each failure of the store, each lost lease, and each key
	// whose outcome is unknown, as an [*UnknownError]. It may be called from any
	// goroutine, with a context that has the request's values.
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
	if c.OnError == nil {
		c.OnError = func(ctx context.Context, err error) { slog.ErrorContext(ctx, err.Error()) }
	}
	return c
}

func (c Config) validate() error {
	switch {
	case c.Store == nil:
		return errors.New("idempotency: Store is not set; use pgstore or redisstore, or NewMemoryStore if keys may be forgotten at a restart")
	case c.Service == "":
		return errors.New(`idempotency: Service is not set; give it a name that never changes, such as "billing"`)
	case len(c.Service) > maxKeySize || !isPrintable(c.Service):
		return fmt.Errorf("idempotency: Service is %q, and must be at most 255 bytes of printable ASCII", c.Service)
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
