package idempotency

import (
	"context"
	"errors"
	"fmt"
)

// A Tx is an open transaction in the database of a [Store], for [Join].
type Tx interface {
	// Commit does as [Store.Save] inside the transaction, or as [Store.Renew] if
	// the result is empty, and commits it. If that fails, it rolls back.
	Commit(ctx context.Context, c Claim, result []byte) error

	// Rollback undoes the transaction.
	Rollback(ctx context.Context) error
}

// Join is for the authors of stores. It returns the transaction of the run that
// ctx belongs to, and calls begin for it if the run has none yet. The run commits
// that transaction with its result, or rolls it back if the work fails.
//
// If Join returns nil and no error, the caller should commit a transaction of its
// own: there is no run, or its outcome can no longer be a rollback.
func Join(ctx context.Context, begin func() (Tx, error)) (Tx, error) {
	r := runOf(ctx)
	if r == nil {
		return nil, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.closed && r.state() == StateCommitted:
		return nil, nil
	case r.closed:
		return nil, errors.New("idempotency: the run is over")
	case r.tx != nil:
		return r.tx, nil
	}
	tx, err := begin()
	if err != nil {
		return nil, err
	}
	r.tx = tx
	return tx, nil
}

// hasTx reports whether the run has an open transaction.
func (r *run) hasTx() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.tx != nil
}

// takeTx returns the run's transaction, if it has one, and admits no other.
func (r *run) takeTx() Tx {
	r.mu.Lock()
	defer r.mu.Unlock()
	tx := r.tx
	r.tx, r.closed = nil, true
	return tx
}

// commit commits tx together with the record.
func (r *run) commit(tx Tx, state State, result []byte) error {
	ctx, cancel := r.guard.storeContext(r)
	defer cancel()
	if err := tx.Commit(ctx, r.claimIn(state), result); err != nil {
		r.report("committing", err)
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return nil
}

// rollback undoes the run's transaction, if it has one.
func (r *run) rollback() {
	if tx := r.takeTx(); tx != nil {
		ctx, cancel := r.guard.storeContext(r)
		defer cancel()
		r.report("rolling back", tx.Rollback(ctx))
	}
}
