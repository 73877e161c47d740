package pgstore

import (
	"context"
	"database/sql"
	"errors"
	"sync"

	"github.com/retrylint/retrylint/idempotency"
)

var (
	errOtherStore = errors.New("postgres: the run already has a transaction in another store")
	errOverlap    = errors.New("postgres: another call to Transact is still using the run's transaction")
)

// Transact calls write in a READ COMMITTED transaction, which write must neither
// commit nor roll back. If write fails or panics, what it did is undone.
//
// If ctx is that of guarded work, the transaction then stays open, and later calls
// join it, one at a time. It commits together with the work's result, and only if
// the run holds its key in this store; if the work fails, it is rolled back. With
// no run, as for a request with no key, Transact commits at once.
//
// The guard cannot see whether the work has other effects too. If it has none, say
// so with [idempotency.Config.Rerunnable], and it runs again after any failure.
//
// The lease is renewed on another connection, so let the pool have more of them
// than there are transactions at a time.
func (s *Store) Transact(ctx context.Context, write func(*sql.Tx) error) error {
	joined, err := idempotency.Join(ctx, func() (idempotency.Tx, error) { return s.begin(ctx) })
	if err != nil {
		return err
	}
	if joined == nil {
		return s.transactAlone(ctx, write)
	}
	t, ok := joined.(*transaction)
	if !ok || t.db != s.db {
		return errOtherStore
	}
	return t.step(ctx, write)
}

var readCommitted = &sql.TxOptions{Isolation: sql.LevelReadCommitted}

func (s *Store) transactAlone(ctx context.Context, write func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, readCommitted)
	if err != nil {
		return wrap(err)
	}
	defer func() { _ = tx.Rollback() }() // it has committed, or there is a better error
	if err := write(tx); err != nil {
		return err
	}
	return wrap(tx.Commit())
}

// A transaction is an [idempotency.Tx].
type transaction struct {
	db    *sql.DB
	tx    *sql.Tx
	abort context.CancelFunc // rolls back, and ends a call that hangs
	busy  sync.Mutex         // held through a step, and only ever tried, since a nested step would wait for itself
}

// begin returns a transaction that outlives ctx.
func (s *Store) begin(ctx context.Context) (*transaction, error) {
	lifetime, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, abort)()
	tx, err := s.db.BeginTx(lifetime, readCommitted)
	if err != nil {
		abort()
		return nil, wrap(err)
	}
	return &transaction{db: s.db, tx: tx, abort: abort}, nil
}

// step calls write under a savepoint, so that its failure undoes no earlier step.
func (t *transaction) step(ctx context.Context, write func(*sql.Tx) error) error {
	if !t.busy.TryLock() {
		return errOverlap
	}
	defer t.busy.Unlock()
	defer context.AfterFunc(ctx, t.abort)()

	if _, err := t.tx.ExecContext(ctx, "SAVEPOINT idempotency_step"); err != nil {
		return wrap(err)
	}
	kept := false
	defer func() {
		if kept {
			return
		}
		if _, err := t.tx.ExecContext(ctx, "ROLLBACK TO idempotency_step"); err != nil {
			t.abort() // half a step must never commit
		}
	}()
	if err := write(t.tx); err != nil {
		return err
	}
	_, err := t.tx.ExecContext(ctx, "RELEASE idempotency_step")
	kept = err == nil
	return wrap(err)
}

func (t *transaction) Commit(ctx context.Context, c idempotency.Claim, result []byte) error {
	defer t.abort()
	defer context.AfterFunc(ctx, t.abort)()
	if !t.busy.TryLock() {
		return errOverlap
	}
	defer t.busy.Unlock()

	update := save
	if len(result) == 0 {
		update = renew
	}
	rows, err := affected(t.tx.ExecContext(ctx, update, arguments(c, result)...))
	if err == nil && rows > 0 {
		return wrap(t.tx.Commit())
	}
	_ = t.tx.Rollback() // the error below says more
	if err != nil {
		return wrap(err)
	}
	return idempotency.ErrLeaseLost
}

func (t *transaction) Rollback(ctx context.Context) error {
	defer t.abort()
	defer context.AfterFunc(ctx, t.abort)()
	if err := t.tx.Rollback(); !errors.Is(err, sql.ErrTxDone) {
		return wrap(err)
	}
	return nil // it was aborted
}
