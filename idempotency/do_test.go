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

// consume delivers the message to work that returns value, with a mark if it is told of an earlier run.
func (s *service) consume(ctx context.Context, value string) (string, error) {
	got, err := s.guard.Do(ctx, message, func(ctx context.Context) ([]byte, error) {
		if idempotency.TookOver(ctx) {
			value += ", told"
		}
		return []byte(value), nil
	})
	defer clear(got) // the slice is ours, and the record must not change with it
	return string(got), err
}

func TestDoAfterAFirstDelivery(t *testing.T) {
	errDeclined := errors.New("declined")
	fails := func() ([]byte, error) { return nil, errDeclined }
	panics := func() ([]byte, error) { panic(errDeclined) }
	timesOut := func() ([]byte, error) {
		time.Sleep(time.Hour)
		return fails()
	}
	for name, test := range map[string]struct {
		declare func(context.Context)
		work    func() ([]byte, error)
		first   error
		second  string
		err     error
	}{
		"success":                   {work: func() ([]byte, error) { return []byte("first"), nil }, second: "first"},
		"empty result":              {work: func() ([]byte, error) { return nil, nil }, second: ""},
		"large result":              {work: func() ([]byte, error) { return make([]byte, 1<<20+1), nil }, err: idempotency.ErrNoResult},
		"failure":                   {nil, fails, errDeclined, "second, told", nil},
		"panic":                     {nil, panics, errDeclined, "", idempotency.ErrAbandoned},
		"timeout":                   {nil, timesOut, errDeclined, "", idempotency.ErrAbandoned},
		"failure after Committed":   {idempotency.Committed, fails, errDeclined, "", idempotency.ErrNoResult},
		"panic after Committed":     {idempotency.Committed, panics, errDeclined, "", idempotency.ErrNoResult},
		"panic after Rerunnable":    {idempotency.Rerunnable, panics, errDeclined, "second, told", nil},
		"timeout after Rerunnable":  {idempotency.Rerunnable, timesOut, errDeclined, "second, told", nil},
		"failure after NothingDone": {idempotency.NothingDone, fails, errDeclined, "second", nil},
	} {
		bubble(t, name, func(t *testing.T) {
			s := newService(t, idempotency.Config{}, nil)
			var err error
			if value := panicOf(func() {
				var got []byte
				got, err = s.guard.Do(t.Context(), message, func(ctx context.Context) ([]byte, error) {
					if test.declare != nil {
						test.declare(ctx)
					}
					return test.work()
				})
				clear(got)
			}); value != nil {
				err = value.(error)
			}
			wantErr(t, err, test.first)
			equal(t, "the operator is told", len(s.unknowns()) == 1, test.err == idempotency.ErrAbandoned)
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
		s := newService(t, idempotency.Config{}, nil)
		s.store.fail(replyLost, "Claim", "Save")
		s.store.fail(down, "Release")
		_, err := s.consume(t.Context(), "first")
		wantErr(t, err, idempotency.ErrUnavailable)
		wantErr(t, err, errDown)
		time.Sleep(time.Hour)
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
