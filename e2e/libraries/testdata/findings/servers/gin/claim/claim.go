// The claim is never released.
package claim

import (
	"time"

	"github.com/gin-gonic/gin"
	"github.com/redis/go-redis/v9"
)

func Once(rdb redis.UniversalClient) gin.HandlerFunc {
	return func(c *gin.Context) {
		ok, err := rdb.SetNX(c, "idem:"+c.Request.Header.Get("Idempotency-Key"), 1, time.Hour).Result() // want keyearly
		if err != nil {
			c.AbortWithStatus(503)
			return
		}
		if !ok {
			c.AbortWithStatusJSON(409, gin.H{"error": "duplicate"})
			return
		}
		c.Next()
	}
}
