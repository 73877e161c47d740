// Package pgstore keeps the records of package idempotency in PostgreSQL,
// through database/sql and a driver of your choice. With [Store.Transact], the
// work's own writes commit together with its record, and so happen exactly once.
//
// It keeps nothing in a session, so it works behind a pooler such as PgBouncer.
package pgstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/retrylint/retrylint/idempotency"
)

// A Store is an [idempotency.Store] in the table that [Schema] makes. It deletes
// expired records as it goes.
type Store struct{ db *sql.DB }

// New returns a store that uses db.
func New(db *sql.DB) *Store { return &Store{db} }

// Claim implements [idempotency.Store].
func (s *Store) Claim(ctx context.Context, c idempotency.Claim) (idempotency.Record, error) {
	if c.Token[0]%sweepOdds == 0 {
		if _, err := s.exec(ctx, sweep); err != nil {
			return idempotency.Record{}, err
		}
	}
	record, err := s.query(ctx, claim, c)
	if errors.Is(err, sql.ErrNoRows) {
		record, err = s.query(ctx, read, c)
	}
	if errors.Is(err, sql.ErrNoRows) {
		// Another run held the key a moment ago, which is as good an answer.
		return idempotency.Record{Format: c.Format, Fingerprint: c.Fingerprint}, nil
	}
	return record, err
}

// Renew implements [idempotency.Store].
func (s *Store) Renew(ctx context.Context, c idempotency.Claim) error {
	return s.change(ctx, renew, c, nil, idempotency.ErrLeaseLost)
}

// Save implements [idempotency.Store].
func (s *Store) Save(ctx context.Context, c idempotency.Claim, result []byte) error {
	return s.change(ctx, save, c, result, idempotency.ErrLeaseLost)
}

// Release implements [idempotency.Store].
func (s *Store) Release(ctx context.Context, c idempotency.Claim) error {
	_, err := s.exec(ctx, release, arguments(c, nil)...)
	return err
}

// Settle implements [idempotency.Store].
func (s *Store) Settle(ctx context.Context, c idempotency.Claim, result []byte) error {
	return s.change(ctx, settle, c, result, idempotency.ErrNothingToSettle)
}

// arguments returns those of a statement that begins with withClaim.
func arguments(c idempotency.Claim, result []byte) []any {
	return []any{c.ID[:], c.Service, c.Token[:], int(c.State), c.Format, c.Fingerprint[:], result, c.Lease.Seconds(), c.TTL.Seconds()}
}

// change executes an update, and returns declined if that matches no row.
func (s *Store) change(ctx context.Context, update string, c idempotency.Claim, result []byte, declined error) error {
	rows, err := s.exec(ctx, update, arguments(c, result)...)
	if err == nil && rows == 0 {
		return declined
	}
	return err
}

func (s *Store) exec(ctx context.Context, statement string, args ...any) (rows int64, err error) {
	err = serialized(func() error {
		rows, err = affected(s.db.ExecContext(ctx, statement, args...))
		return err
	})
	return rows, err
}

func (s *Store) query(ctx context.Context, statement string, c idempotency.Claim) (r idempotency.Record, err error) {
	var fingerprint, token []byte
	err = serialized(func() error {
		row := s.db.QueryRowContext(ctx, statement, arguments(c, nil)...)
		return row.Scan(&r.Format, &fingerprint, &token, &r.State, &r.TookOver, &r.Lapsed, &r.Result)
	})
	copy(r.Fingerprint[:], fingerprint)
	copy(r.Token[:], token)
	return r, err
}

func affected(outcome sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return outcome.RowsAffected()
}

// The SQLSTATEs that the store knows.
const (
	serializationFailure = "40001"
	undefinedColumn      = "42703"
	undefinedTable       = "42P01"
)

// maxConflicts bounds how often a statement is repeated. Each conflict means that
// another statement has won, so there are seldom more than a few.
const maxConflicts = 50

// serialized executes a statement until it meets no conflict. Where the default
// isolation is stricter than READ COMMITTED, the loser of a race for a row is
// undone, and sees the winner's row when it is repeated.
func serialized(statement func() error) error {
	err := statement()
	for conflicts := 0; sqlState(err) == serializationFailure && conflicts < maxConflicts; conflicts++ {
		time.Sleep(rand.N(time.Duration(conflicts+1) * time.Millisecond))
		err = statement()
	}
	return wrap(err)
}

// sqlState returns the code of an error from pgx or lib/pq, or "".
func sqlState(err error) string {
	var coded interface{ SQLState() string }
	if errors.As(err, &coded) {
		return coded.SQLState()
	}
	return ""
}

func wrap(err error) error {
	if err == nil {
		return nil
	}
	if state := sqlState(err); state == undefinedColumn || state == undefinedTable {
		return fmt.Errorf("postgres: execute pgstore.Schema to make or update the table: %w", err)
	}
	return fmt.Errorf("postgres: %w", err)
}
