package sql

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"

	"github.com/jackc/pgx/v5"

	"example.com/libraries/api"
)

func sendBatch(ctx context.Context, conn *pgx.Conn, statement string) error {
	batch := &pgx.Batch{}
	batch.Queue(statement, 500)
	return conn.SendBatch(ctx, batch).Close()
}

func Batches(ctx context.Context, conn *pgx.Conn) {
	_ = api.Thrice(ctx, func() error { return sendBatch(ctx, conn, "INSERT INTO charges (cents) VALUES ($1)") }) // want nokey
	_ = api.Thrice(ctx, func() error { return sendBatch(ctx, conn, "UPDATE charges SET cents = $1") })
}

func ConflictOnGeneratedID(ctx context.Context, conn *pgx.Conn) error {
	return api.Thrice(ctx, func() error {
		_, err := conn.Exec(ctx, "INSERT INTO charges (id, cents) VALUES (gen_random_uuid(), $1) ON CONFLICT (id) DO NOTHING", 500) // want nokey
		return err
	})
}

func BadConn(ctx context.Context, conn *sql.Conn) (err error) {
	for range 3 {
		if _, err = conn.ExecContext(ctx, "INSERT INTO charges (cents) VALUES ($1)", 500); !errors.Is(err, driver.ErrBadConn) {
			break
		}
		api.Pause(ctx)
	}
	return err
}
