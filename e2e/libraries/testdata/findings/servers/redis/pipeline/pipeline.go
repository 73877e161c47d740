// A pipeline is sent under the context of its Exec.
package pipeline

import (
	"bytes"
	"io"
	"net/http"
	"time"

	"github.com/redis/go-redis/v9"
)

func W(rdb *redis.Client, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key, ctx := "idem:"+r.Header.Get("Idempotency-Key"), r.Context()
		if m, _ := rdb.HGetAll(ctx, key).Result(); len(m) > 0 { // want keyrace
			io.WriteString(w, m["body"])
			return
		}
		t := &tape{ResponseWriter: w}
		next.ServeHTTP(t, r)
		pipe := rdb.TxPipeline()
		pipe.HSet(ctx, key, "body", t.body.String())
		pipe.Expire(ctx, key, time.Hour)
		pipe.Exec(ctx) // want keyctx
	})
}

type tape struct {
	http.ResponseWriter
	status int
	body   bytes.Buffer
}

func (t *tape) WriteHeader(status int) {
	t.status = status
	t.ResponseWriter.WriteHeader(status)
}

func (t *tape) Write(p []byte) (int, error) {
	t.body.Write(p)
	return t.ResponseWriter.Write(p)
}
