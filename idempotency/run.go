package idempotency

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

// A run is one execution of the work, from its claim until succeed, fail or free
// settles its record. It is also the work's context, which has the caller's values
// but not its end.
type run struct {
	context.Context
	ticket
	guard  *Guard
	cancel context.CancelCauseFunc
	lease  lease

	declared    atomic.Int32 // a State, which only rises
	nothingDone atomic.Bool
	ended       atomic.Bool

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

// cutShort reports whether the run's context has ended. It does not wait for the
// timer: a socket that was given the deadline may fail the work a moment sooner.
func (r *run) cutShort() bool {
	deadline, _ := r.Deadline()
	return !time.Now().Before(deadline) || r.Err() != nil
}

func (r *run) start(ctx context.Context, g *Guard, t ticket) {
	r.guard, r.ticket = g, t
	r.raise(t.claim.State)
	r.Context, r.cancel = context.WithCancelCause(context.WithoutCancel(ctx))
	r.lease.start(r)
}

func (r *run) end() {
	r.ended.Store(true)
	r.lease.stop()
	r.cancel(nil)
}

func (r *run) state() State { return State(r.declared.Load()) }

// raise reports whether the run was in a lower state.
func (r *run) raise(state State) bool {
	for old := r.state(); old < state; old = r.state() {
		if r.declared.CompareAndSwap(int32(old), int32(state)) {
			return true
		}
	}
	return false
}

func (r *run) claimIn(state State) Claim {
	c := r.claim
	c.State = state
	return c
}

// didNothing reports whether the work has said that it had no effect, and not the opposite.
func (r *run) didNothing() bool { return r.nothingDone.Load() && r.state() != StateCommitted }

// succeed saves the result of work that came to its end. An error means that its
// transaction did not commit: then the result is not true, and the run must fail.
func (r *run) succeed(state State, result []byte) error {
	if tx := r.takeTx(); tx != nil {
		return r.commit(tx, state, result)
	}
	r.persist(saving, r.claimIn(state), result)
	return nil
}

// fail ends a run that may have had an effect. It saves the result for the
// repeats, unless the work has said that it may run again.
func (r *run) fail(result []byte, reason string) {
	if r.didNothing() {
		r.free()
		return
	}
	r.rollback()
	switch state := r.state(); state {
	case StateRerunnable:
		r.lease.stop()
		lapsed := r.claimIn(state)
		lapsed.Lease = 0
		r.persist(renewing, lapsed, nil)
	case StateCommitted:
		r.persist(saving, r.claimIn(state), result)
	default:
		r.persist(saving, r.claimIn(state), result)
		r.guard.reportUnknown(r, r.ticket, reason)
	}
}

// free ends a run that had no effect, and leaves the key as it found it.
func (r *run) free() {
	r.rollback()
	r.lease.stop()
	r.persist(releasing, r.claim, nil)
}

// persistFor is how long a run waits for a write that keeps failing.
const persistFor = 10 * time.Second

// persist makes a write, and tries again if the store fails. Until the write is
// made the claim stays, so the key ends as unknown at worst, and does not run twice.
func (r *run) persist(w write, c Claim, result []byte) {
	var deadline time.Time
	for attempt := 0; ; attempt++ {
		err := r.guard.write(r, w, c, result)
		if err == nil {
			return
		}
		if errors.Is(err, ErrLeaseLost) {
			r.lease.lose()
			r.report(w.doing, err)
			return
		}
		if attempt == 0 {
			deadline = time.Now().Add(persistFor)
		}
		if !pause(context.WithoutCancel(r), attempt, deadline) {
			r.report(w.doing, err)
			r.guard.writeLater(r, time.Second, w, c, result)
			return
		}
	}
}

func (r *run) report(doing string, err error) {
	if err != nil {
		r.guard.report(r, doing, r.key, err)
	}
}
