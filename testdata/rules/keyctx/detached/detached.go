// The request itself is given a context that does not end, or the context is not the request's.
package detached

import (
	"context"
	"net/http"
)

type Store interface {
	Claim(ctx context.Context, key string) bool
	Save(ctx context.Context, key string)
}

func Whole(store Store, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r = r.WithContext(context.WithoutCancel(r.Context()))
		key := r.Header.Get("Idempotency-Key")
		if store.Claim(r.Context(), key) {
			next.ServeHTTP(w, r)
			store.Save(r.Context(), key)
		}
	})
}

func Base(base context.Context, store Store, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("Idempotency-Key")
		if store.Claim(r.Context(), key) {
			next.ServeHTTP(w, r)
			store.Save(base, key)
		}
	})
}
