// SET with NX is a claim.
package setargs

import (
	"net/http"
	"time"

	"github.com/redis/go-redis/v9"
)

func W(rdb *redis.Client, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		err := rdb.SetArgs(r.Context(), r.Header.Get("Idempotency-Key"), 1, redis.SetArgs{Mode: "NX", TTL: time.Hour}).Err() // want keyearly
		if err == redis.Nil {
			w.WriteHeader(409)
			return
		}
		next.ServeHTTP(w, r)
	})
}
