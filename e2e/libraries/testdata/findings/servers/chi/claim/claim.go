// Only a success, as chi's writer tells it, replaces the mark.
package claim

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/redis/go-redis/v9"
)

func Once(rdb *redis.Client) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			key := fmt.Sprintf("idem:%s:%s", chi.URLParam(r, "account"), r.Header.Get("Idempotency-Key"))
			if !rdb.SetNX(r.Context(), key, "pending", 12*time.Hour).Val() { // want keyearly
				w.WriteHeader(409)
				return
			}
			ww := middleware.NewWrapResponseWriter(w, r.ProtoMajor)
			next.ServeHTTP(ww, r)
			if ww.Status() == 200 || ww.Status() == 201 {
				rdb.Set(context.Background(), key, "done", 12*time.Hour)
			}
		})
	}
}
