// A lookup, the next handler, and a save under the request's context.
package replay

import (
	"bytes"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/redis/go-redis/v9"
)

type writer struct {
	gin.ResponseWriter
	body bytes.Buffer
}

func (w *writer) Write(p []byte) (int, error) {
	w.body.Write(p)
	return w.ResponseWriter.Write(p)
}

func Once(rdb *redis.Client) gin.HandlerFunc {
	return func(c *gin.Context) {
		key := c.GetHeader("X-Idempotency-Key")
		if key == "" {
			c.Next()
			return
		}
		ctx := c.Request.Context()
		if body, err := rdb.Get(ctx, "idem:"+key).Bytes(); err == nil { // want keyrace
			c.Data(200, "application/json", body)
			c.Abort()
			return
		}
		w := &writer{ResponseWriter: c.Writer}
		c.Writer = w
		c.Next()
		if c.Writer.Status() < 300 {
			rdb.Set(ctx, "idem:"+key, w.body.Bytes(), 24*time.Hour) // want keyctx
		}
	}
}
