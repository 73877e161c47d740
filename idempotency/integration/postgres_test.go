//go:build linux

package integration

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/idempotency"
	"github.com/retrylint/retrylint/idempotency/integration/internal/servers"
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
	server, db := startPostgres(t)
	t.Run("transactions", func(t *testing.T) { testTransactions(t, db) })
	t.Run("transactions behind PgBouncer", func(t *testing.T) { testTransactions(t, servers.PgBouncer(t, server)) })

	t.Run("duplicates race at a strict isolation", func(t *testing.T) {
		strict := connect(t, server, "default_transaction_isolation=serializable")
		guard := newGuard(t, idempotency.Config{Store: pgstore.New(strict), FailOpen: true, Wait: time.Minute})
		var runs atomic.Int32
		for key := range 200 {
			var wg sync.WaitGroup
			for range 2 {
				wg.Go(func() { assert.NoError(t, deliver(t, guard, fmt.Sprint("race", key), &runs)) })
			}
			wg.Wait()
		}
		assert.EqualValues(t, 200, runs.Load())
	})
	t.Run("the table goes in the first schema of the path", func(t *testing.T) {
		var runs atomic.Int32
		for _, path := range []string{"public", "shipping,public"} {
			db := connect(t, server, "search_path="+path)
			_, err := db.ExecContext(t.Context(), "CREATE SCHEMA IF NOT EXISTS shipping; "+pgstore.Schema)
			require.NoError(t, err)
			require.NoError(t, deliver(t, newGuard(t, idempotency.Config{Store: pgstore.New(db)}), "path", &runs))
		}
		assert.EqualValues(t, 2, runs.Load())
	})
	t.Run("a claim outlives a crash though commits are asynchronous", func(t *testing.T) {
		_, err := db.ExecContext(t.Context(), "ALTER SYSTEM SET wal_writer_delay = '10s'")
		require.NoError(t, err)
		server.Restart()
		a := newBid(t, pgstore.New(connect(t, server, "synchronous_commit=off")))
		a.claim()
		server.Restart()
		b := a.rival()
		b.store = pgstore.New(connect(t, server))
		assert.Equal(t, a.running(), b.claim())
	})
}

func testTransactions(t *testing.T, db *sql.DB) {
	store := pgstore.New(db)
	guard := newGuard(t, idempotency.Config{Store: store, Rerunnable: true})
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
	t.Run("later calls join the transaction, and a failure undoes only its own", func(t *testing.T) {
		move := func(ctx context.Context, outcome error) error {
			return store.Transact(ctx, func(tx *sql.Tx) error {
				_, err := tx.ExecContext(ctx, `UPDATE charges SET n = -abs(n), took_over = NOT took_over WHERE payment = $1`, t.Name())
				return errors.Join(err, outcome)
			})
		}
		require.NoError(t, chargeIn(t.Context(), store, t.Name()))
		require.NoError(t, do(t, func(ctx context.Context) error {
			require.NoError(t, move(ctx, nil))
			assert.ErrorIs(t, move(ctx, errDeclined), errDeclined)
			return move(ctx, nil)
		}))
		assert.Equal(t, 1, count(t, "charges WHERE payment = $1 AND n < 0 AND NOT took_over", t.Name()))
	})
	t.Run("a call inside a call fails before it begins", func(t *testing.T) {
		require.NoError(t, pay(t, func(ctx context.Context) error {
			return store.Transact(ctx, func(*sql.Tx) error {
				assert.ErrorContains(t, chargeIn(ctx, store, t.Name()), "still using")
				return nil
			})
		}))
		assert.Equal(t, 1, charges(t))
	})
	t.Run("writes commit before a stream begins", func(t *testing.T) {
		h := guard.Middleware(ann)(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			require.NoError(t, chargeIn(r.Context(), store, t.Name()))
			w.(http.Flusher).Flush()
			assert.Equal(t, 1, charges(t))
			_, _ = fmt.Fprint(w, "paid")
		}))
		assert.Equal(t, "200 paid", post(h, t.Name()))
		assert.Equal(t, "200 paid (replay)", post(h, t.Name()))
	})
	t.Run("with no run it commits at once", func(t *testing.T) {
		require.NoError(t, chargeIn(t.Context(), store, t.Name()))
		assert.Equal(t, 1, charges(t))
	})
	t.Run("claims sweep out what has expired", func(t *testing.T) {
		old := newBid(t, store)
		old.claim()
		_, err := db.ExecContext(t.Context(), `UPDATE idempotency_keys SET expiry = now() - interval '1 hour' WHERE id = $1`, old.ID[:])
		require.NoError(t, err)
		before := count(t, "idempotency_keys")
		sweeper := newBid(t, store)
		sweeper.Token[0] = 0
		sweeper.claim()
		assert.Zero(t, count(t, "idempotency_keys WHERE id = $1", old.ID[:]))
		assert.Equal(t, before, count(t, "idempotency_keys"))
	})
	assert.Eventually(t, func() bool { return db.Stats().InUse == 0 }, time.Minute, time.Millisecond, "a connection is left in use")
}
