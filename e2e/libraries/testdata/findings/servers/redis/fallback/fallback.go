// A context that has ended is replaced.
package fallback

import (
	"context"
	"net/http"
	"time"

	"github.com/redis/go-redis/v9"
)

func W(rdb *redis.Client, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key, ctx := r.Header.Get("Idempotency-Key"), r.Context()
		if !rdb.SetNX(ctx, key, "", 20*time.Second).Val() {
			return
		}
		next.ServeHTTP(w, r)
		if ctx.Err() != nil {
			ctx = context.Background()
		}
		rdb.Set(ctx, key, 1, time.Hour)
	})
}
