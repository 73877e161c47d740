package pq

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"

	_ "github.com/lib/pq"

	"example.com/libraries/api"
)

func Open(dsn string) (*sql.DB, error) { return sql.Open("postgres", dsn) }

// lib/pq returns ErrBadConn for any EOF, even after the server has committed.
func BadConn(ctx context.Context, conn *sql.Conn) (err error) {
	for range 3 {
		if _, err = conn.ExecContext(ctx, "INSERT INTO charges (cents) VALUES ($1)", 500); !errors.Is(err, driver.ErrBadConn) { // want nokey
			break
		}
		api.Pause(ctx)
	}
	return err
}
