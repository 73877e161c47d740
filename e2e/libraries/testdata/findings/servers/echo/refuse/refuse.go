// An error with a 4xx asks for no retry.
package refuse

import (
	"context"
	"net/http"
	"sync"

	"github.com/labstack/echo/v4"
)

type H struct {
	seen  sync.Map
	check func(context.Context) error
}

func (h *H) Hook(c echo.Context) error {
	if _, dup := h.seen.LoadOrStore(c.Request().Header.Get("Webhook-Id"), true); dup {
		return c.NoContent(200)
	}
	if err := h.check(c.Request().Context()); err != nil {
		return echo.NewHTTPError(http.StatusUnprocessableEntity, err.Error())
	}
	return c.NoContent(202)
}
