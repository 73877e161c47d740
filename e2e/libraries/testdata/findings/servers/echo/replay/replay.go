// The lock covers each access, and not the gap between them.
package replay

import (
	"sync"

	"github.com/labstack/echo/v4"
)

func Once() echo.MiddlewareFunc {
	var mu sync.Mutex
	done := map[string]int{}
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			key := c.Request().Header.Get("Idempotency-Key")
			mu.Lock()
			status, ok := done[key] // want keyrace
			mu.Unlock()
			if ok {
				return c.NoContent(status)
			}
			if err := next(c); err != nil {
				return err
			}
			mu.Lock()
			done[key] = c.Response().Status
			mu.Unlock()
			return nil
		}
	}
}
