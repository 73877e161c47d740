// Package pgstore keeps the records of package idempotency in PostgreSQL,
// through database/sql and a driver of your choice. With [Store.Transact], the
// work's own writes commit together with its record, and so happen exactly once.
package pgstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/retrylint/retrylint/idempotency"
)

// Schema is the statement that makes the store's table, in the first schema of
// the search path. Put it in a migration, or execute it at each start: it does
// nothing if the table is there, and processes may run it at the same time.
const Schema = `DO $$ BEGIN
	PERFORM pg_advisory_xact_lock(hashtext('idempotency_keys'));
	IF to_regclass('idempotency_keys') IS NULL THEN
		CREATE TABLE idempotency_keys (
			id          bytea PRIMARY KEY,
			format      integer NOT NULL,
			fingerprint bytea NOT NULL,
			token       bytea NOT NULL,
			took_over   boolean NOT NULL,
			lease_end   timestamptz NOT NULL,
			expiry      timestamptz NOT NULL,
			result      bytea
		);
		CREATE INDEX ON idempotency_keys (expiry);
	END IF;
END $$`

// A Store is an [idempotency.Store] in the table that [Schema] makes. It deletes
// expired records as it goes.
type Store struct{ db *sql.DB }

// New returns a store that uses db.
func New(db *sql.DB) *Store { return &Store{db} }

// In these statements $1 is the ID, $2 the token, and lengths of time are in
// seconds. Inside a transaction, now() would be the time at which that began.
const (
	claim = `
INSERT INTO idempotency_keys AS k (id, token, lease_end, expiry, format, fingerprint, took_over)
VALUES ($1, $2, now() + make_interval(secs => $3), now() + make_interval(secs => $3 + $4), $5, $6, false)
ON CONFLICT (id) DO UPDATE SET
	token = excluded.token, lease_end = excluded.lease_end, expiry = excluded.expiry,
	format = excluded.format, fingerprint = excluded.fingerprint, took_over = k.expiry > now(), result = NULL
WHERE k.expiry <= now()
	OR $7 AND k.result IS NULL AND k.lease_end <= now() AND k.token <> $2 AND k.format = $5 AND k.fingerprint = $6
RETURNING format, fingerprint, token, took_over, lease_end <= now(), result`

	read = `
SELECT format, fingerprint, token, took_over, result IS NULL AND lease_end <= now(), result
FROM idempotency_keys WHERE id = $1 AND expiry > now()`

	renew = `
UPDATE idempotency_keys SET
	lease_end = now() + make_interval(secs => $3),
	expiry = CASE WHEN result IS NULL THEN now() + make_interval(secs => $3 + $4) ELSE expiry END
WHERE id = $1 AND token = $2 AND expiry > now()`

	save = `
UPDATE idempotency_keys SET
	result = coalesce(result, $4),
	expiry = CASE WHEN result IS NULL THEN statement_timestamp() + make_interval(secs => $3) ELSE expiry END
WHERE id = $1 AND token = $2 AND expiry > statement_timestamp()`

	release = `
WITH deleted AS (DELETE FROM idempotency_keys WHERE id = $1 AND token = $2 AND result IS NULL AND NOT took_over)
UPDATE idempotency_keys SET lease_end = now() WHERE id = $1 AND token = $2 AND result IS NULL AND took_over`

	// One claim in 64 deletes up to 256 records, so they go faster than they come.
	sweepOdds = 64
	sweep     = `
DELETE FROM idempotency_keys WHERE id = ANY (ARRAY (
	SELECT id FROM idempotency_keys WHERE expiry <= now() ORDER BY expiry LIMIT 256 FOR UPDATE SKIP LOCKED))`
)

// Claim implements [idempotency.Store].
func (s *Store) Claim(ctx context.Context, c idempotency.Claim) (idempotency.Record, error) {
	if c.Token[0]%sweepOdds == 0 {
		if _, err := s.db.ExecContext(ctx, sweep); err != nil {
			return idempotency.Record{}, wrap(err)
		}
	}
	record, err := scan(s.db.QueryRowContext(ctx, claim,
		c.ID[:], c.Token[:], c.Lease.Seconds(), c.TTL.Seconds(), c.Format, c.Fingerprint[:], c.TakeOver))
	if errors.Is(err, sql.ErrNoRows) {
		record, err = scan(s.db.QueryRowContext(ctx, read, c.ID[:]))
	}
	if errors.Is(err, sql.ErrNoRows) {
		// Another run held the key a moment ago, which is as good an answer.
		return idempotency.Record{Format: c.Format, Fingerprint: c.Fingerprint}, nil
	}
	return record, wrap(err)
}

// Renew implements [idempotency.Store].
func (s *Store) Renew(ctx context.Context, c idempotency.Claim) error {
	return owned(s.db.ExecContext(ctx, renew, c.ID[:], c.Token[:], c.Lease.Seconds(), c.TTL.Seconds()))
}

// Save implements [idempotency.Store].
func (s *Store) Save(ctx context.Context, c idempotency.Claim, result []byte) error {
	return owned(s.db.ExecContext(ctx, save, c.ID[:], c.Token[:], c.TTL.Seconds(), result))
}

// Release implements [idempotency.Store].
func (s *Store) Release(ctx context.Context, c idempotency.Claim) error {
	_, err := s.db.ExecContext(ctx, release, c.ID[:], c.Token[:])
	return wrap(err)
}

func scan(row *sql.Row) (idempotency.Record, error) {
	var r idempotency.Record
	var fingerprint, token []byte
	err := row.Scan(&r.Format, &fingerprint, &token, &r.TookOver, &r.Lapsed, &r.Result)
	copy(r.Fingerprint[:], fingerprint)
	copy(r.Token[:], token)
	return r, err
}

// owned reads the outcome of an update that only the owner's token matches.
func owned(outcome sql.Result, err error) error {
	if err != nil {
		return wrap(err)
	}
	rows, err := outcome.RowsAffected()
	if err == nil && rows == 0 {
		return idempotency.ErrLeaseLost
	}
	return wrap(err)
}

func wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("postgres: %w", err)
}
