// An error with a 5xx asks for the webhook again.
package claim

import (
	"context"
	"database/sql"
	"net/http"

	"github.com/labstack/echo/v4"
)

type H struct {
	db   *sql.DB
	ship func(context.Context) error
}

func (h *H) Hook(c echo.Context) error {
	res, err := h.db.Exec("INSERT IGNORE INTO deliveries (id) VALUES (?)", c.Request().Header.Get("X-GitHub-Delivery")) // want keyearly
	if err != nil {
		return err
	}
	if n, _ := res.RowsAffected(); n == 0 {
		return c.NoContent(200)
	}
	if err := h.ship(c.Request().Context()); err != nil {
		return echo.NewHTTPError(http.StatusInternalServerError, err.Error())
	}
	return c.NoContent(202)
}
