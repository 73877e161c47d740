package idempotency

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
)

// A Message names one piece of work for [Guard.Do].
type Message struct {
	Scope   string // whose key it is, such as the consumer and the sender
	Key     string // the same on each delivery
	Payload []byte // what the key stands for; a repeat must have the same
}

// Do runs work unless it has run for the message's scope and key, and returns
// its result, now or as it was saved. The result may be empty.
//
// If work returns an error or panics, the key is freed for another delivery,
// unless work has called [Committed]. Do passes that error or panic on. Its own
// errors are [ErrInFlight], [ErrUnavailable], [ErrMismatch], [ErrNoResult] and
// [ErrAbandoned].
//
// Once work has begun, the end of ctx does not stop it. Its own context has the
// values of ctx, and ends at [Config.Timeout] or when the lease is lost.
func (g *Guard) Do(ctx context.Context, m Message, work func(context.Context) ([]byte, error)) ([]byte, error) {
	if m.Scope == "" || m.Key == "" {
		return nil, errors.New("idempotency: a message needs a scope and a key")
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	t, err := g.admit(ctx, m.Key, digest(nil, "message", m.Scope, m.Key), digest(m.Payload))
	switch {
	case errors.Is(err, errUnguarded):
		return work(ctx)
	case err != nil:
		return nil, err
	case t.result == nil:
		return g.do(ctx, t, work)
	case t.result.status == noResult:
		return nil, fmt.Errorf("%w: %s", ErrNoResult, t.result.body)
	}
	return bytes.Clone(t.result.body), nil
}

func (g *Guard) do(ctx context.Context, t ticket, work func(context.Context) ([]byte, error)) ([]byte, error) {
	r := new(run)
	r.start(ctx, g, t)
	defer r.end()

	returned := false
	defer func() {
		if !returned {
			r.fail(encodeNoResult("it panicked"))
		}
	}()
	value, err := work(r)
	returned = true

	if err == nil {
		if err = r.succeed(g.encodeValue(value)); err != nil {
			value = nil
		}
	}
	if err != nil {
		r.fail(encodeNoResult("it failed: " + err.Error()))
	}
	return value, err
}

func (g *Guard) encodeValue(value []byte) []byte {
	if len(value) > g.config.MaxResult {
		return encodeNoResult("it was too large")
	}
	return encode(append(make([]byte, 0, len(value)+footerSize), value...), http.StatusOK, nil, nil)
}
