// The claim is never released.
package claim

import (
	"strings"
	"sync"

	"github.com/gofiber/fiber/v2"
)

var seen sync.Map

func Once(c *fiber.Ctx) error {
	if _, dup := seen.LoadOrStore(strings.Clone(c.Get("Idempotency-Key")), struct{}{}); dup { // want keyearly
		return c.SendStatus(fiber.StatusConflict)
	}
	return c.Next()
}
