// The mark shares the work's transaction.
package sametx

import (
	"context"
	"database/sql"
)

type Event struct {
	EventID string
	Cents   int
}

func Apply(ctx context.Context, db *sql.DB, ev Event) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	res, err := tx.ExecContext(ctx, `INSERT INTO processed_events VALUES ($1) ON CONFLICT DO NOTHING`, ev.EventID)
	if err != nil {
		return err
	}
	if n, _ := res.RowsAffected(); n == 0 {
		return nil
	}
	if _, err := tx.ExecContext(ctx, `UPDATE totals SET cents = cents + $1`, ev.Cents); err != nil {
		return err
	}
	return tx.Commit()
}
