package keyctx

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
)

type tenant struct{}

// strict refuses a write whose context has ended, has no deadline, or has lost the request's values.
type strict struct{ saved map[string]int }

func (strict) Reserve(context.Context, string) (bool, error) { return true, nil }

func (s strict) Complete(ctx context.Context, key string, status int) error {
	if _, bounded := ctx.Deadline(); ctx.Err() != nil || !bounded || ctx.Value(tenant{}) == nil {
		return errors.New("refused")
	}
	s.saved[key] = status
	return nil
}

func TestTheRecordOutlastsAHangUp(t *testing.T) {
	handlers := map[string]func(Store, func() error, http.ResponseWriter, *http.Request){
		"Plain": Plain, "ThroughHelper": ThroughHelper, "InClosure": InClosure,
	}
	for name, handle := range handlers {
		for want, result := range map[int]error{http.StatusOK: nil, http.StatusBadGateway: errors.New("down")} {
			ctx, hangUp := context.WithCancel(context.WithValue(t.Context(), tenant{}, "acme"))
			r := httptest.NewRequestWithContext(ctx, http.MethodPost, "/", nil)
			r.Header.Set("Idempotency-Key", "k")
			store := strict{map[string]int{}}
			handle(store, func() error { hangUp(); return result }, httptest.NewRecorder(), r)
			if got := store.saved["k"]; got != want {
				t.Errorf("%s saved %d, want %d", name, got, want)
			}
		}
	}
}
