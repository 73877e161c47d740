// The failure is saved by a method that is not given the key.
package repository

import (
	"context"
	"database/sql"
)

type Repo interface {
	Create(ctx context.Context, id, key string) error
	SetState(ctx context.Context, id, state string) error
}

type repo struct{ db *sql.DB }

func (r *repo) Create(ctx context.Context, id, key string) error {
	_, err := r.db.Exec("INSERT INTO payments (id, key) VALUES ($1, $2)", id, key)
	return err
}

func (r *repo) SetState(ctx context.Context, id, state string) error {
	_, err := r.db.Exec("UPDATE payments SET state = $2 WHERE id = $1", id, state)
	return err
}

func Pay(ctx context.Context, r Repo, id, idempotencyKey string, charge func() error) error {
	if err := r.Create(ctx, id, idempotencyKey); err != nil {
		return err
	}
	if err := charge(); err != nil {
		r.SetState(ctx, id, "failed")
		return err
	}
	return nil
}
