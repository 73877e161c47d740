package idempotency

import (
	"context"
	"time"
)

// A Store keeps one [Record] for each service and ID. Its methods are atomic,
// safe for concurrent use, and tell time by the store's own clock. Each may be
// sent twice, as drivers do after a broken connection, and then gives the same
// answer and does no more.
//
// A claim owns a record if their tokens are equal. An expired record counts as
// none. A record that was stored with no service's name belongs to every service.
type Store interface {
	// Claim makes c the owner if there is no record, or if c may take it over,
	// and returns the record as it then stands. The new lease lasts for c.Lease,
	// the record for c.TTL beyond that, and its state is c.State.
	//
	// c may take over a lapsed record of another owner if their formats and
	// fingerprints are equal, and the record is in [StateRerunnable], or is in
	// [StateUnknown] and c is in [StateRerunnable].
	//
	// A claim that the network delays until after its release makes no record.
	Claim(ctx context.Context, c Claim) (Record, error)

	// Renew starts the lease of c afresh and raises the state to c.State, unless
	// the record has a result. It returns [ErrLeaseLost] if c is not the owner.
	Renew(ctx context.Context, c Claim) error

	// Save gives the record its result and c.State, unless it has a result, and
	// keeps it for c.TTL. It returns [ErrLeaseLost] if c is not the owner. The
	// result is not empty, and nobody changes it afterwards.
	Save(ctx context.Context, c Claim, result []byte) error

	// Release deletes the record if c owns it and it has no result. One that was
	// taken over lapses in [StateRerunnable], since the next run must be told too.
	Release(ctx context.Context, c Claim) error

	// Settle makes c the owner of a record that has lapsed, or that has a result
	// and is in [StateUnknown]. It ends the lease, sets the state to c.State,
	// replaces the result, which may be empty, and keeps the record for c.TTL.
	// It returns [ErrNothingToSettle] for any other record, or none.
	Settle(ctx context.Context, c Claim, result []byte) error
}

// A Checker is a [Store] that can tell whether it is fit for use. [New] asks it.
type Checker interface {
	// Check returns an error if the store is set up so that it may forget a
	// record. An outage is no such error.
	Check(ctx context.Context) error
}

// A State is what is known of the effects of a run.
type State int

// The states, in the order in which a run can pass through them. Stores keep
// their numbers.
const (
	StateUnknown    State = iota // the work may have had an effect
	StateRerunnable              // the work may run again, whatever it has done
	StateCommitted               // the work has had its effect, or its result is known
)

// A Claim is one run's bid for a key.
type Claim struct {
	Service     string
	ID          [32]byte      // a digest of the scope and the key
	Fingerprint [32]byte      // a digest of the payload
	Token       [16]byte      // random, and so this run's alone
	Format      int           // the version of the record's encoding
	Lease       time.Duration // may be zero, to make the record lapse
	TTL         time.Duration
	State       State
}

// A Record is what a [Store] knows of a key. If its Format is not that of the
// claim, the other fields may be left out.
type Record struct {
	Format      int
	Fingerprint [32]byte
	Token       [16]byte // the owner's
	State       State
	TookOver    bool   // the owner is not the first
	Lapsed      bool   // the lease is over, and there is no result
	Result      []byte // empty until it is saved
}
