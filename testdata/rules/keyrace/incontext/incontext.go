// Another middleware has put the key in the context.
package incontext

import (
	"context"
	"net/http"
	"sync"
)

type ctxKey struct{}

func Extract(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), ctxKey{}, r.Header.Get("Idempotency-Key"))))
	})
}

func IdempotencyKey(ctx context.Context) string {
	s, _ := ctx.Value(ctxKey{}).(string)
	return s
}

var done sync.Map

func H(pay func() error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		key := IdempotencyKey(r.Context())
		if _, ok := done.Load(key); ok { // want `is looked up`
			return
		}
		if pay() != nil {
			w.WriteHeader(500)
			return
		}
		done.Store(key, true)
	}
}
