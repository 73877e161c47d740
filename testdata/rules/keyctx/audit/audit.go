// The call after the work is on another value than the lookup.
package audit

import (
	"context"
	"net/http"
)

type Store interface {
	Claim(ctx context.Context, key string) bool
}

type Audit interface {
	Record(ctx context.Context, key string) error
}

func Wrap(store Store, audit Audit, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("Idempotency-Key")
		if store.Claim(r.Context(), key) {
			next.ServeHTTP(w, r)
			_ = audit.Record(r.Context(), key)
		}
	})
}
