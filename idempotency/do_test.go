package idempotency_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/retrylint/retrylint/idempotency"
)

var message = idempotency.Message{Scope: "ann", Key: "k", Payload: []byte("$5")}

// consume delivers the message to work that returns value.
func (s *service) consume(ctx context.Context, value string) (string, error) {
	got, err := s.guard.Do(ctx, message, func(context.Context) ([]byte, error) { return []byte(value), nil })
	defer clear(got) // the slice is ours, and the record must not change with it
	return string(got), err
}

func TestDoAfterAFirstDelivery(t *testing.T) {
	errDeclined := errors.New("declined")
	for name, test := range map[string]struct {
		committed bool
		work      func() ([]byte, error)
		first     error
		second    string
		err       error
	}{
		"success":                 {work: func() ([]byte, error) { return []byte("first"), nil }, second: "first"},
		"empty result":            {work: func() ([]byte, error) { return nil, nil }, second: ""},
		"large result":            {work: func() ([]byte, error) { return make([]byte, 1<<20+1), nil }, err: idempotency.ErrNoResult},
		"failure":                 {work: func() ([]byte, error) { return nil, errDeclined }, first: errDeclined, second: "second"},
		"panic":                   {work: func() ([]byte, error) { panic(errDeclined) }, first: errDeclined, second: "second"},
		"failure after Committed": {true, func() ([]byte, error) { return nil, errDeclined }, errDeclined, "", idempotency.ErrNoResult},
		"panic after Committed":   {true, func() ([]byte, error) { panic(errDeclined) }, errDeclined, "", idempotency.ErrNoResult},
	} {
		t.Run(name, func(t *testing.T) {
			s := newService(t, idempotency.Config{}, nil)
			var err error
			if value := panicOf(func() {
				var got []byte
				got, err = s.guard.Do(t.Context(), message, func(ctx context.Context) ([]byte, error) {
					if test.committed {
						idempotency.Committed(ctx)
					}
					return test.work()
				})
				clear(got)
			}); value != nil {
				err = value.(error)
			}
			wantErr(t, err, test.first)
			for range 2 {
				got, err := s.consume(t.Context(), "second")
				wantErr(t, err, test.err)
				equal(t, "result", got, test.second)
			}
		})
	}
}

func TestDoRefusals(t *testing.T) {
	bubble(t, "of a key in use", func(t *testing.T) {
		s := newService(t, idempotency.Config{}, nil)
		_, err := s.guard.Do(t.Context(), message, func(context.Context) ([]byte, error) {
			_, err := s.consume(t.Context(), "second")
			wantErr(t, err, idempotency.ErrInFlight)
			_, err = s.guard.Do(t.Context(), idempotency.Message{Scope: "ann", Key: "k"}, nil)
			wantErr(t, err, idempotency.ErrMismatch)
			return nil, nil
		})
		wantErr(t, err, nil)
	})
	bubble(t, "in an outage and after it", func(t *testing.T) {
		s := newService(t, idempotency.Config{RefuseTakeover: true}, nil)
		s.store.fail(replyLost, "Claim", "Save")
		s.store.fail(down, "Release")
		_, err := s.consume(t.Context(), "first")
		wantErr(t, err, idempotency.ErrUnavailable)
		wantErr(t, err, errDown)
		time.Sleep(time.Minute)
		s.store.mend()
		_, err = s.consume(t.Context(), "second")
		wantErr(t, err, idempotency.ErrAbandoned)
	})
	t.Run("of bad arguments", func(t *testing.T) {
		s := newService(t, idempotency.Config{}, nil)
		for _, m := range []idempotency.Message{{Scope: "ann"}, {Key: "k"}} {
			_, err := s.guard.Do(t.Context(), m, nil)
			equal(t, "names the cause", err != nil && strings.Contains(err.Error(), "a scope and a key"), true)
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := s.consume(ctx, "first")
		wantErr(t, err, context.Canceled)
	})
}

func TestMessagesAndRequestsShareNoKeys(t *testing.T) {
	s := newService(t, idempotency.Config{}, created)
	s.post()
	got, err := s.consume(t.Context(), "its own")
	wantErr(t, err, nil)
	equal(t, "result", got, "its own")
}
