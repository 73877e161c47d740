package sql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v4"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jmoiron/sqlx"

	"example.com/libraries/api"
)

const (
	insert = "INSERT INTO ledger (account, cents) VALUES ($1, $2)"
	withID = "INSERT INTO ledger (id, cents) VALUES ($1, $2)"
	credit = "UPDATE accounts SET cents = cents + $1 WHERE id = $2"
)

func Insert(ctx context.Context, db *sql.DB) (err error) {
	for range 3 {
		if _, err = db.ExecContext(ctx, insert, "a", 5); err == nil { // want nokey
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func Returning(ctx context.Context, db *sql.DB, id *int) (err error) {
	for range 3 {
		if err = db.QueryRowContext(ctx, insert+" RETURNING id", "a", 5).Scan(id); err == nil { // want nokey
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func Prepared(ctx context.Context, db *sql.DB) (err error) {
	stmt, _ := db.Prepare(credit)
	for range 3 {
		if _, err = stmt.ExecContext(ctx, 5, "a"); err == nil { // want nokey
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func Named(ctx context.Context, db *sqlx.DB, row any) (err error) {
	for range 3 {
		if _, err = db.NamedExecContext(ctx, "INSERT INTO ledger (cents) VALUES (:cents)", row); err == nil { // want nokey
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

type executor interface {
	ExecContext(context.Context, string, ...any) (sql.Result, error)
}

func OwnInterface(ctx context.Context, db executor) (err error) {
	for range 3 {
		if _, err = db.ExecContext(ctx, insert, "a", 5); err == nil { // want nokey
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func Upsert(ctx context.Context, db *sql.DB) (err error) {
	for range 3 {
		if _, err = db.ExecContext(ctx, insert+" ON CONFLICT DO NOTHING", "a", 5); err == nil {
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func IDOnce(ctx context.Context, db *sql.DB) (err error) {
	id := uuid.NewString()
	for range 3 {
		if _, err = db.ExecContext(ctx, withID, id, 5); err == nil {
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func IDPerAttempt(ctx context.Context, db *sql.DB) (err error) {
	for range 3 {
		if _, err = db.ExecContext(ctx, withID, uuid.NewString(), 5); err == nil { // want nokey
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func transfer(ctx context.Context, db *sql.DB, first string) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	for _, statement := range []string{first, credit, credit} {
		if _, err := tx.ExecContext(ctx, statement, "a", 5); err != nil {
			return fmt.Errorf("transfer: %w", err)
		}
	}
	return tx.Commit()
}

func Transaction(ctx context.Context, db *sql.DB) (err error) {
	for range 3 {
		if err = transfer(ctx, db, insert); err == nil { // want nokey
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func GuardedTransaction(ctx context.Context, db *sql.DB) (err error) {
	for range 3 {
		if err = transfer(ctx, db, withID); err == nil {
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func Serialization(ctx context.Context, pool *pgxpool.Pool) (err error) {
	for range 3 {
		err = pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
			_, err := tx.Exec(ctx, credit, 5, "a")
			return err
		})
		var refusal *pgconn.PgError
		if !errors.As(err, &refusal) || refusal.Code != "40001" {
			break
		}
		api.Pause(ctx)
	}
	return err
}

func SafeToRetry(pool *pgxpool.Pool) error {
	for { // want unboundedloop
		if _, err := pool.Exec(context.Background(), insert, "a", 5); !pgconn.SafeToRetry(err) {
			return err
		}
		time.Sleep(time.Second) // want fixeddelay
	}
}

func NoRowsYet(ctx context.Context, conn *pgx.Conn, result *string) error {
	for {
		if err := conn.QueryRow(ctx, "SELECT result FROM jobs").Scan(result); err != pgx.ErrNoRows {
			return err
		}
		time.Sleep(time.Second)
	}
}

type store interface{ Result() (string, error) }

func NoRowsOutOfSight(s store) (string, error) {
	for {
		if result, err := s.Result(); !errors.Is(err, sql.ErrNoRows) {
			return result, err
		}
		time.Sleep(time.Second)
	}
}

type Store struct{ db *sql.DB }

func (s *Store) withTx(ctx context.Context, f func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := f(tx); err != nil {
		tx.Rollback()
		return err
	}
	return tx.Commit()
}

func (s *Store) InCallback(ctx context.Context, a string) error {
	return backoff.Retry(func() error {
		return s.withTx(ctx, func(tx *sql.Tx) error { // want nokey
			_, err := tx.ExecContext(ctx, `
				insert into orders(customer, total)
				values (?, ?)`, a, 5)
			return err
		})
	}, backoff.WithContext(backoff.NewExponentialBackOff(), ctx))
}

func BeginFunc(ctx context.Context, conn *pgx.Conn, account string, cents int64) (err error) {
	for range 3 {
		err = pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error { // want nokey
			_, err := tx.Exec(ctx, "UPDATE accounts SET cents = cents + $1 WHERE id = $2", cents, account)
			return err
		})
		if err == nil {
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func ExpectsDuplicate(ctx context.Context, p *pgxpool.Pool, order string) (err error) {
	for range 3 {
		_, err = p.Exec(ctx, "INSERT INTO payments (order_ref, cents) VALUES ($1, 5)", order)
		var e *pgconn.PgError
		if err == nil || errors.As(err, &e) && e.Code == "23505" {
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func (s *Store) CommitOnce(ctx context.Context, a string) (err error) {
	for range 3 {
		tx, err := s.db.BeginTx(ctx, nil)
		if err != nil {
			api.Pause(ctx)
			continue
		}
		if _, err = tx.Exec("INSERT INTO t (a) VALUES ($1)", a); err != nil {
			tx.Rollback()
			api.Pause(ctx)
			continue
		}
		return tx.Commit()
	}
	return errors.New("gave up")
}

func (s *Store) Journalled(ctx context.Context, journal interface{ Claim(*sql.Tx) error }) (err error) {
	for range 3 {
		err = s.withTx(ctx, func(tx *sql.Tx) error {
			if err := journal.Claim(tx); err != nil {
				return err
			}
			_, err := tx.Exec(credit, 5, "a")
			return err
		})
		if err == nil {
			break
		}
		api.Pause(ctx)
	}
	return err
}
