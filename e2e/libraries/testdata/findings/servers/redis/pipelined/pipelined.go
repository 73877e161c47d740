// The writes of a callback are sent under the context of the call that takes it.
package pipelined

import (
	"net/http"
	"time"

	"github.com/redis/go-redis/v9"
)

func W(rdb *redis.Client, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key, ctx := "idem:"+r.Header.Get("Idempotency-Key"), r.Context()
		if rdb.Exists(ctx, key).Val() > 0 { // want keyrace
			return
		}
		next.ServeHTTP(w, r)
		rdb.TxPipelined(ctx, func(p redis.Pipeliner) error { p.HSet(ctx, key, "done", 1); p.Expire(ctx, key, time.Hour); return nil }) // want keyctx
	})
}
