//go:build linux

package integration

import (
	"context"
	"database/sql"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/idempotency"
	"github.com/retrylint/retrylint/idempotency/pgstore"
)

// chargeIn adds a row to the table of charges, in the transaction of the run.
func chargeIn(ctx context.Context, store *pgstore.Store, payment string) error {
	return store.Transact(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO charges (payment, took_over) VALUES ($1, $2)`, payment, idempotency.TookOver(ctx))
		return err
	})
}

func TestPostgres(t *testing.T) {
	_, db := startPostgres(t)
	store := pgstore.New(db)
	guard, err := idempotency.New(idempotency.Config{Store: store, OnError: func(context.Context, error) {}})
	require.NoError(t, err)
	errDeclined := errors.New("declined")

	count := func(t *testing.T, query string, args ...any) (n int) {
		require.NoError(t, db.QueryRowContext(t.Context(), "SELECT count(*) FROM "+query, args...).Scan(&n))
		return n
	}
	// Each subtest pays under its own name.
	charges := func(t *testing.T) int { return count(t, "charges WHERE payment = $1", t.Name()) }
	do := func(t *testing.T, work func(context.Context) error) error {
		_, err := guard.Do(t.Context(), idempotency.Message{Scope: "ann", Key: t.Name()}, func(ctx context.Context) ([]byte, error) {
			return nil, work(ctx)
		})
		return err
	}
	pay := func(t *testing.T, afterwards func(context.Context) error) error {
		return do(t, func(ctx context.Context) error {
			short, cancel := context.WithCancel(ctx)
			require.NoError(t, chargeIn(short, store, t.Name()))
			cancel() // the transaction must outlive it
			return afterwards(ctx)
		})
	}
	succeed := func(context.Context) error { return nil }

	t.Run("writes commit with the record", func(t *testing.T) {
		for range 2 {
			require.NoError(t, pay(t, func(context.Context) error {
				assert.Zero(t, charges(t))
				return nil
			}))
			assert.Equal(t, 1, charges(t))
		}
	})
	t.Run("a failure or a panic rolls them back", func(t *testing.T) {
		assert.ErrorIs(t, pay(t, func(context.Context) error { return errDeclined }), errDeclined)
		assert.Panics(t, func() { _ = pay(t, func(context.Context) error { panic("boom") }) })
		assert.Panics(t, func() { _ = store.Transact(t.Context(), func(*sql.Tx) error { panic("boom") }) })
		assert.Zero(t, charges(t))
		require.NoError(t, pay(t, succeed))
		assert.Equal(t, 1, charges(t))
	})
	t.Run("a run that lost its key commits nothing", func(t *testing.T) {
		err := pay(t, func(context.Context) error {
			_, err := db.ExecContext(t.Context(), `UPDATE idempotency_keys SET lease_end = now()`)
			return errors.Join(err, pay(t, succeed))
		})
		assert.ErrorIs(t, err, idempotency.ErrUnavailable)
		assert.ErrorIs(t, err, idempotency.ErrLeaseLost)
		assert.Equal(t, 1, charges(t))
		assert.Equal(t, 1, count(t, "charges WHERE payment = $1 AND took_over", t.Name()))
	})
	t.Run("a transaction that failed leaves room for another", func(t *testing.T) {
		require.NoError(t, do(t, func(ctx context.Context) error {
			assert.ErrorContains(t, store.Transact(ctx, func(tx *sql.Tx) error {
				_, err := tx.ExecContext(ctx, `SELECT 1/0`)
				return err
			}), "division by zero")
			return chargeIn(ctx, store, t.Name())
		}))
		assert.Equal(t, 1, charges(t))
	})
	t.Run("a second transaction is refused", func(t *testing.T) {
		require.NoError(t, pay(t, func(ctx context.Context) error {
			assert.ErrorContains(t, chargeIn(ctx, store, t.Name()), "already has a transaction")
			return nil
		}))
		assert.Equal(t, 1, charges(t))
	})
	t.Run("with no run it commits at once", func(t *testing.T) {
		require.NoError(t, chargeIn(t.Context(), store, t.Name()))
		assert.Equal(t, 1, charges(t))
	})
	t.Run("claims sweep out what has expired", func(t *testing.T) {
		old := newBid(t, store).lasting(0, brief)
		_, err := store.Claim(t.Context(), old.Claim)
		require.NoError(t, err)
		outlastBrief()
		live := count(t, "idempotency_keys WHERE expiry > now()")
		sweeper := newBid(t, store)
		sweeper.Token[0] = 0
		sweeper.claim()
		assert.Equal(t, live+1, count(t, "idempotency_keys"))
	})
	assert.Eventually(t, func() bool { return db.Stats().InUse == 0 }, time.Minute, time.Millisecond, "a connection is left in use")
}
