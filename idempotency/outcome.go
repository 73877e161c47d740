package idempotency

import "context"

// NothingDone tells the guard that the work is ending with no effect. The key is
// then freed and the run's transaction rolled back, whatever the status or the
// error, and a retry runs as if it were the first. Call it just before answering:
//
//	if errors.Is(err, errBankUnreachable) {
//		idempotency.NothingDone(r.Context())
//		http.Error(w, "try again", http.StatusBadGateway)
//		return
//	}
//
// It does nothing after [Committed], or outside a guard.
func NothingDone(ctx context.Context) {
	if r := runOf(ctx); r != nil {
		r.nothingDone.Store(true)
	}
}

// Rerunnable tells the guard that the work may run again if this run fails or is
// cut short. That is so if all its effects are in the record's transaction, or if
// it asks [TookOver] and then finds out what the earlier run did.
//
// Call it before the first effect; it writes to the store. [Config.Rerunnable]
// says the same of every run, from its claim on. It does nothing after
// [Committed], or outside a guard.
func Rerunnable(ctx context.Context) { declare(ctx, StateRerunnable) }

// Committed tells the guard that the work has had an effect which must not be
// repeated, or is about to. From then on any outcome is saved, even a 503 or an
// error from the work of [Guard.Do], and the key never runs again, even if it was
// rerunnable. It writes to the store, and cancels ctx if another run has taken
// the key. Outside a guard it does nothing.
func Committed(ctx context.Context) { declare(ctx, StateCommitted) }

// declare raises the state of a run, and of its record so that it outlives a crash.
func declare(ctx context.Context, state State) {
	if r := runOf(ctx); r != nil && r.raise(state) && !r.ended.Load() {
		r.persist(renewing, r.claimIn(state), nil)
	}
}

// TookOver reports whether an earlier run of this key failed or was cut short, so
// that some or all of its work may have been done. ctx is the context of the work.
func TookOver(ctx context.Context) bool {
	r := runOf(ctx)
	return r != nil && r.tookOver
}
