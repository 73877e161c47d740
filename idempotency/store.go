package idempotency

import (
	"context"
	"time"
)

// A Store keeps one [Record] for each ID. Its methods are atomic, safe for
// concurrent use, and tell time by the store's own clock. Each may be sent
// twice, as drivers do after a broken connection, and then gives the same
// answer and does no more.
//
// A claim owns a record if their IDs and tokens are equal. An expired record
// counts as none.
type Store interface {
	// Claim makes c the owner if there is no record, or if c may take it over,
	// and returns the record as it then stands. The new lease lasts for c.Lease
	// and the record for c.TTL beyond that.
	//
	// c may take over a lapsed record of another owner if c.TakeOver is set and
	// their formats and fingerprints are equal.
	Claim(ctx context.Context, c Claim) (Record, error)

	// Renew starts the lease of c afresh, unless the record has a result. It
	// returns [ErrLeaseLost] if c is not the owner.
	Renew(ctx context.Context, c Claim) error

	// Save gives the record its result, unless it has one, and keeps it for
	// c.TTL. It returns [ErrLeaseLost] if c is not the owner. The result is not
	// empty, and nobody changes it afterwards.
	Save(ctx context.Context, c Claim, result []byte) error

	// Release deletes the record if c owns it and it has no result. One that
	// was taken over only lapses, since the next run must hear of that too.
	Release(ctx context.Context, c Claim) error
}

// A Claim is one run's bid for a key.
type Claim struct {
	ID          [32]byte      // a digest of the scope and the key
	Fingerprint [32]byte      // a digest of the payload
	Token       [16]byte      // random, and so this run's alone
	Format      int           // the version of the record's layout and encoding
	Lease       time.Duration // may be zero, to make the record lapse
	TTL         time.Duration
	TakeOver    bool
}

// A Record is what a [Store] knows of a key. If its Format is not that of the
// claim, the other fields may be left out.
type Record struct {
	Format      int
	Fingerprint [32]byte
	Token       [16]byte // the owner's
	TookOver    bool     // the owner is not the first
	Lapsed      bool     // the lease is over, and there is no result
	Result      []byte   // empty until it is saved
}

// A Tx is an open transaction in the database of a [Store], for [Join].
type Tx interface {
	// Commit does as [Store.Save] inside the transaction, and commits it. If
	// the result cannot be saved, it rolls back.
	Commit(ctx context.Context, c Claim, result []byte) error

	// Rollback undoes the transaction.
	Rollback(ctx context.Context) error
}
