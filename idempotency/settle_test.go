package idempotency_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/retrylint/retrylint/idempotency"
)

func TestSettlingByHand(t *testing.T) {
	for cause, leave := range map[string]func(*testing.T) *service{
		"crash": func(t *testing.T) *service {
			s := crash(t, idempotency.Config{}, tellTakeover)
			time.Sleep(time.Minute)
			return s
		},
		"500": func(t *testing.T) *service {
			return newService(t, idempotency.Config{}, inTurn(answer(500), tellTakeover))
		},
	} {
		bubble(t, "with a response after a "+cause, func(t *testing.T) {
			s := leave(t)
			s.post()
			id := s.unknowns()[0].ID
			wantErr(t, s.guard.Settle(t.Context(), id, 201, http.Header{"Location": {"/charges/1"}}, []byte("found")), nil)
			wantErr(t, s.guard.Reopen(t.Context(), id), idempotency.ErrNothingToSettle)
			w := s.post()
			wantReplay(t, w, 201, "found")
			equal(t, "Location", w.Header().Get("Location"), "/charges/1")
		})
		bubble(t, "with another run after a "+cause, func(t *testing.T) {
			s := leave(t)
			s.post()
			wantErr(t, s.guard.Reopen(t.Context(), s.unknowns()[0].ID), nil)
			wantFresh(t, s.post(), 200, "true")
			wantErr(t, s.guard.Reopen(t.Context(), s.unknowns()[0].ID), idempotency.ErrNothingToSettle)
		})
	}
}

func TestSettlingAMessage(t *testing.T) {
	s := newService(t, idempotency.Config{}, nil)
	panicOf(func() {
		_, _ = s.guard.Do(t.Context(), message, func(context.Context) ([]byte, error) { panic("boom") })
	})
	wantErr(t, s.guard.Settle(t.Context(), s.unknowns()[0].ID, 200, nil, []byte("found")), nil)
	got, err := s.consume(t.Context(), "second")
	wantErr(t, err, nil)
	equal(t, "result", got, "found")
}

func TestSettlingNamesABadArgument(t *testing.T) {
	guard, id := newService(t, idempotency.Config{}, nil).guard, strings.Repeat("0", 64)
	for want, err := range map[string]error{
		"64 hexadecimal digits": guard.Reopen(t.Context(), "order-7"),
		"no status":             guard.Settle(t.Context(), id, 0, nil, nil),
		"has no record":         guard.Reopen(t.Context(), id),
	} {
		equal(t, want, err != nil && strings.Contains(err.Error(), want), true)
	}
}
