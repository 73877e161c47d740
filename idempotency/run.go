package idempotency

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

// TookOver reports whether an earlier run of this key was cut short, so that
// some or all of its work may have been done. ctx is the context of the work.
func TookOver(ctx context.Context) bool {
	r := runOf(ctx)
	return r != nil && r.tookOver
}

// Committed tells the guard that the work has had an effect which must not be
// repeated. From then on even a failure or a panic is saved, and a retry does
// not run the work again. Outside a guard it does nothing.
func Committed(ctx context.Context) {
	if r := runOf(ctx); r != nil {
		r.committed.Store(true)
	}
}

// Join is for the authors of stores. It hands tx to the run that ctx belongs
// to, which commits it with its result, or rolls it back if the work fails.
//
// If it reports false with no error, the caller should commit tx: there is no
// run, or its key is already marked as done. It is an error to join a run twice,
// or one that is over.
func Join(ctx context.Context, tx Tx) (joined bool, err error) {
	r := runOf(ctx)
	if r == nil {
		return false, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.closed && r.committed.Load():
		return false, nil
	case r.closed:
		return false, errors.New("idempotency: the run is over")
	case r.tx != nil:
		return false, errors.New("idempotency: the run already has a transaction")
	}
	r.tx = tx
	return true, nil
}

// A run is one execution of the work, from its claim to its save or release. It
// is also the work's context, which has the caller's values but not its end.
type run struct {
	context.Context
	ticket
	guard  *Guard
	cancel context.CancelCauseFunc
	lease  lease

	committed atomic.Bool // the key must never be released
	saved     atomic.Bool // the store has the result
	inDoubt   bool        // the transaction did not commit, or not for certain

	mu     sync.Mutex
	tx     Tx
	closed bool // to transactions
}

type runKey struct{}

func runOf(ctx context.Context) *run {
	r, _ := ctx.Value(runKey{}).(*run)
	return r
}

func (r *run) Value(key any) any {
	if key == (runKey{}) {
		return r
	}
	return r.Context.Value(key)
}

func (r *run) Deadline() (time.Time, bool) {
	return r.sent.Add(r.guard.config.Timeout), true
}

func (r *run) Err() error {
	err := r.Context.Err()
	if err != nil && errors.Is(context.Cause(r.Context), context.DeadlineExceeded) {
		return context.DeadlineExceeded
	}
	return err
}

// cutShort is like Err, but does not wait for the timer: a socket that was given
// the deadline may have failed the work a moment before that fires.
func (r *run) cutShort() error {
	if deadline, _ := r.Deadline(); !time.Now().Before(deadline) {
		return context.DeadlineExceeded
	}
	return r.Err()
}

// start begins the run. The caller must see to succeed or fail, and then to end.
func (r *run) start(ctx context.Context, g *Guard, t ticket) {
	r.guard, r.ticket = g, t
	r.Context, r.cancel = context.WithCancelCause(context.WithoutCancel(ctx))
	r.lease.start(r)
}

func (r *run) end() {
	r.lease.stop()
	r.cancel(nil)
}

// succeed saves the result of work that went well. An error means that its
// transaction did not commit: then the result is not true, and the run must fail.
func (r *run) succeed(result []byte) error {
	tx := r.takeTx()
	if tx == nil {
		r.save(result)
		return nil
	}
	ctx, cancel := r.guard.storeContext(r)
	defer cancel()
	if err := tx.Commit(ctx, r.claim, result); err != nil {
		r.inDoubt = true
		r.report("committing", err)
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	r.saved.Store(true)
	return nil
}

// fail undoes what it can of work that went badly, and frees the key for a
// retry. If the work is committed, it saves the result instead.
func (r *run) fail(result []byte) {
	if tx := r.takeTx(); tx != nil {
		r.report("rolling back", r.call(tx.Rollback))
	}
	if r.committed.Load() {
		r.save(result)
		return
	}
	r.lease.stop()
	r.report("releasing", r.call(r.release))
}

// release gives the key up. Work that was cut short may have had its effect, so
// its record is left to lapse like that of a crash, and the next run is told.
func (r *run) release(ctx context.Context) error {
	if r.cutShort() == nil && !r.inDoubt {
		return r.guard.config.Store.Release(ctx, r.claim)
	}
	lapsed := r.claim
	lapsed.Lease = 0
	if err := r.guard.config.Store.Renew(ctx, lapsed); !errors.Is(err, ErrLeaseLost) {
		return err
	}
	return nil // another run has the key, and was told
}

// saveTimeout is how long a save that fails is tried again.
const saveTimeout = 10 * time.Second

// save stores the result, unless one is stored. If it cannot, the claim stays,
// so that a retry is told when it takes over.
func (r *run) save(result []byte) {
	deadline := time.Now().Add(saveTimeout)
	for attempt := 0; !r.saved.Load(); attempt++ {
		err := r.call(func(ctx context.Context) error {
			return r.guard.config.Store.Save(ctx, r.claim, result)
		})
		if err == nil {
			r.saved.Store(true)
		} else if errors.Is(err, ErrLeaseLost) || !pause(context.WithoutCancel(r), attempt, deadline) {
			r.report("saving", err)
			return
		}
	}
}

// takeTx returns the run's transaction, if it has one, and admits no other.
func (r *run) takeTx() Tx {
	r.mu.Lock()
	defer r.mu.Unlock()
	tx := r.tx
	r.tx, r.closed = nil, true
	return tx
}

// call makes one call to the store.
func (r *run) call(op func(context.Context) error) error {
	ctx, cancel := r.guard.storeContext(r)
	defer cancel()
	return op(ctx)
}

func (r *run) report(doing string, err error) {
	if err != nil {
		r.guard.report(r, doing, r.key, err)
	}
}
