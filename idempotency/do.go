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
// If work returns an error, the key is freed for another delivery, whose run is
// told by [TookOver]. If it panics, or fails after its context has ended, the
// outcome is unknown, and later deliveries get [ErrAbandoned]. The work can overrule
// both with [NothingDone], [Rerunnable] and [Committed].
//
// Do passes on the work's error or panic. Its own errors are [ErrInFlight],
// [ErrUnavailable], [ErrMismatch], [ErrNoResult] and [ErrAbandoned].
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
	t := g.newTicket("message", m.Scope, m.Key, digest(m.Payload))
	switch err := g.admit(ctx, &t, nil); {
	case errors.Is(err, errUnguarded):
		return work(ctx)
	case err != nil:
		return nil, err
	case t.result == nil:
		return g.do(ctx, t, work)
	case t.result.status == noResult:
		return nil, fmt.Errorf("%w: %s", ErrNoResult, t.result.body)
	case t.result.failed():
		return nil, fmt.Errorf("%w: %s", ErrAbandoned, t.result.body)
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
			r.failWork("its work panicked")
		}
	}()
	value, err := work(r)
	returned = true

	switch {
	case r.didNothing():
		r.free()
	case err != nil:
		if !r.cutShort() {
			r.raise(StateRerunnable) // an error asks for another delivery
		}
		r.failWork("its work failed: " + err.Error())
	default:
		if err := r.succeed(StateCommitted, g.encodeValue(value)); err != nil {
			r.failWork(err.Error())
			return nil, err
		}
	}
	return value, err
}

// failWork fails a run of [Guard.Do], with a result that Do reads as
// [ErrNoResult] or [ErrAbandoned].
func (r *run) failWork(reason string) {
	if r.state() == StateCommitted {
		r.fail(encodeNoResult(reason), reason)
	} else {
		r.fail(encode([]byte(reason), http.StatusInternalServerError, nil, nil), reason)
	}
}

func (g *Guard) encodeValue(value []byte) []byte {
	if len(value) > g.config.MaxResult {
		return encodeNoResult("it was too large")
	}
	return encode(append(make([]byte, 0, len(value)+footerSize), value...), http.StatusOK, nil, nil)
}
