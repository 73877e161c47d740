// A hang-up does not cancel the context of fiber.
package replay

import (
	"errors"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/redis/go-redis/v9"
)

func Once(rdb *redis.Client) fiber.Handler {
	return func(c *fiber.Ctx) error {
		key := c.Get("Idempotency-Key")
		body, err := rdb.Get(c.Context(), key).Result() // want keyrace
		if err == nil {
			return c.Status(200).SendString(body)
		}
		if !errors.Is(err, redis.Nil) {
			return fiber.ErrServiceUnavailable
		}
		if err := c.Next(); err != nil {
			return err
		}
		return rdb.Set(c.Context(), key, c.Response().Body(), time.Hour).Err()
	}
}
