// The store tells of a new key by an error.
package missing

import (
	"context"
	"errors"
	"net/http"
)

var ErrNotFound = errors.New("not found")

type Cache interface {
	Get(ctx context.Context, key string) (string, error)
	Set(ctx context.Context, key, value string) error
}

func Wrap(cache Cache, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("Idempotency-Key")
		if _, err := cache.Get(r.Context(), key); err == nil {
			return
		} else if !errors.Is(err, ErrNotFound) {
			w.WriteHeader(503)
			return
		}
		next.ServeHTTP(w, r)
		_ = cache.Set(r.Context(), key, "done") // want `request's context`
	})
}
