// A failure releases the claim.
package release

import (
	"context"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/redis/go-redis/v9"
)

func Once(rdb redis.Cmdable) gin.HandlerFunc {
	return func(c *gin.Context) {
		k := "idem:" + c.GetHeader("Idempotency-Key")
		if !rdb.SetNX(c, k, 1, time.Hour).Val() {
			c.AbortWithStatus(409)
			return
		}
		c.Next()
		if len(c.Errors) > 0 || c.Writer.Status() >= 500 {
			rdb.Del(context.Background(), k)
		}
	}
}
