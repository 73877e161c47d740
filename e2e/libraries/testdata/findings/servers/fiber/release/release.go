// A failure releases the claim.
package release

import (
	"sync"

	"github.com/gofiber/fiber/v2"
)

var seen sync.Map

func Once(c *fiber.Ctx) error {
	key := c.Get("Idempotency-Key")
	if _, dup := seen.LoadOrStore(key, struct{}{}); dup {
		return c.SendStatus(fiber.StatusConflict)
	}
	err := c.Next()
	if err != nil || c.Response().StatusCode() >= 500 {
		seen.Delete(key)
	}
	return err
}
