// The save runs in a goroutine, whose context ends when the handler returns.
package background

import (
	"context"
	"net/http"
)

type KeyStore interface {
	Acquire(ctx context.Context, key string) error
	Settle(ctx context.Context, key string, status int) error
}

func Wrap(keys KeyStore, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithCancel(context.WithValue(r.Context(), "k", 1))
		defer cancel()
		key := r.Header.Get("Idempotency-Key")
		if keys.Acquire(ctx, key) != nil {
			w.WriteHeader(409)
			return
		}
		next.ServeHTTP(w, r.WithContext(ctx))
		go keys.Settle(ctx, key, 200) // want `request's context`
	})
}
