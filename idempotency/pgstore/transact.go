package pgstore

import (
	"context"
	"database/sql"

	"github.com/retrylint/retrylint/idempotency"
)

// Transact calls write in a READ COMMITTED transaction, which write must neither
// commit nor roll back. If write fails or panics, the transaction is rolled back.
//
// If ctx is that of guarded work, the transaction then stays open. It commits
// together with the work's result, and only if the run holds its key in this
// store; if the work fails, it is rolled back. A run can have one such
// transaction. With no run, as for a request with no key, Transact commits at once.
//
// The lease is renewed on another connection, so let the pool have more of them
// than there are transactions at a time.
func (s *Store) Transact(ctx context.Context, write func(*sql.Tx) error) error {
	// The transaction may outlive this call, and so ctx.
	lifetime, abort := context.WithCancel(context.WithoutCancel(ctx))
	joined := false
	defer func() {
		if !joined {
			abort()
		}
	}()
	defer context.AfterFunc(ctx, abort)()

	tx, err := s.db.BeginTx(lifetime, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return wrap(err)
	}
	defer func() {
		if !joined {
			_ = tx.Rollback() // it has committed, or there is a better error
		}
	}()
	if err := write(tx); err != nil {
		return err
	}
	if joined, err = idempotency.Join(ctx, transaction{tx, abort}); joined || err != nil {
		return err
	}
	return wrap(tx.Commit())
}

// A transaction is an [idempotency.Tx].
type transaction struct {
	tx    *sql.Tx
	abort context.CancelFunc // rolls back, and ends a call that hangs
}

func (t transaction) Commit(ctx context.Context, c idempotency.Claim, result []byte) error {
	defer t.abort()
	defer context.AfterFunc(ctx, t.abort)()
	if err := owned(t.tx.ExecContext(ctx, save, c.ID[:], c.Token[:], c.TTL.Seconds(), result)); err != nil {
		_ = t.tx.Rollback() // err says more
		return err
	}
	return wrap(t.tx.Commit())
}

func (t transaction) Rollback(ctx context.Context) error {
	defer t.abort()
	defer context.AfterFunc(ctx, t.abort)()
	return wrap(t.tx.Rollback())
}
