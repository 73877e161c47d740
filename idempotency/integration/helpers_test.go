package integration

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/idempotency"
)

// newGuard returns a guard that is in memory and logs nothing, unless config says otherwise.
func newGuard(t *testing.T, config idempotency.Config) *idempotency.Guard {
	config.Service = "shop"
	if config.Store == nil {
		config.Store = idempotency.NewMemoryStore(8 << 20)
	}
	if config.OnError == nil {
		config.OnError = func(context.Context, error) {}
	}
	guard, err := idempotency.New(config)
	require.NoError(t, err)
	return guard
}

// ann is the scope of every request.
func ann(*http.Request) string { return "ann" }

// post hands a request to h, and sums up the response. An empty key is left out.
func post(h http.Handler, key string) string {
	req, w := httptest.NewRequest(http.MethodPost, "/charges?fast", strings.NewReader("$5")), httptest.NewRecorder()
	if key != "" {
		req.Header.Set("Idempotency-Key", key)
	}
	h.ServeHTTP(w, req)
	summary := fmt.Sprint(w.Code, " ", strings.TrimSpace(w.Body.String()))
	if w.Header().Get("Idempotency-Replay") == "true" {
		summary += " (replay)"
	}
	return summary
}

// deliver hands a message to work that counts its runs.
func deliver(t *testing.T, guard *idempotency.Guard, key string, runs *atomic.Int32) error {
	_, err := guard.Do(t.Context(), idempotency.Message{Scope: "ann", Key: key}, func(context.Context) ([]byte, error) {
		runs.Add(1)
		return nil, nil
	})
	return err
}
