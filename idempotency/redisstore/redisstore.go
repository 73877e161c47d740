// Package redisstore keeps the records of package idempotency in Redis.
//
// A record is in a hash under "idempotency:" and its ID in hex, and each operation
// is one Lua script. A key that Redis forgets can run again, so [New] needs
// appendonly yes, appendfsync always and maxmemory-policy noeviction.
package redisstore

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"

	"github.com/redis/go-redis/v9"

	"github.com/retrylint/retrylint/idempotency"
)

// New returns a store that uses client, and refuses a Redis that may forget a
// record: one that does not persist each write or that evicts, or a [redis.Ring].
// [idempotency.New] returns that refusal, which names the setting to change. If
// the settings change later, each new key is refused as in an outage.
func New(client redis.Scripter) idempotency.Store { return store{client: client, durable: true} }

// NewVolatile is [New] for any Redis. If that forgets a record, the key's work
// can run a second time, and nobody is told.
func NewVolatile(client redis.Scripter) idempotency.Store { return store{client: client} }

type store struct {
	client  redis.Scripter
	durable bool
}

// Check implements [idempotency.Checker].
func (s store) Check(ctx context.Context) error {
	if !s.durable {
		return nil
	}
	if _, ok := s.client.(*redis.Ring); ok {
		return refusal("a Ring moves the keys of a shard that is silent: use a Client or a ClusterClient")
	}
	weakness, err := bounded(ctx, func() (string, error) { return s.weakness(ctx), nil })
	if err != nil || weakness == "" {
		return nil // if Redis is down, claims check it when it is back
	}
	return refusal(weakness)
}

// weakness says how Redis may forget a record, as far as Redis tells.
func (s store) weakness(ctx context.Context) string {
	weakness, err := check.Run(ctx, s.client, nil).Text()
	client, hasConfig := s.client.(redis.Cmdable)
	if err != nil || weakness != "" || !hasConfig {
		return weakness
	}
	// Hosted servers often turn CONFIG off, and then this is empty.
	if fsync := client.ConfigGet(ctx, "appendfsync").Val()["appendfsync"]; fsync != "" && fsync != "always" {
		return "it loses its last writes in a crash: set appendfsync always"
	}
	return ""
}

func refusal(weakness string) error {
	return errors.New("this Redis may forget that work was done, since " + weakness + ", or accept the risk with redisstore.NewVolatile")
}

func (s store) Claim(ctx context.Context, c idempotency.Claim) (idempotency.Record, error) {
	answer, err := s.run(ctx, claim, c, c.Format, c.Fingerprint[:], s.durable)
	if err != nil {
		return idempotency.Record{}, err
	}
	fields, err := answer.StringSlice()
	switch {
	case err == nil && len(fields) == 1:
		return idempotency.Record{}, refusal(fields[0])
	case err != nil || len(fields) != 7:
		return idempotency.Record{}, errors.New("redis: the record is damaged")
	}
	state, _ := strconv.Atoi(fields[3]) // the script made it from a number
	record := idempotency.Record{State: idempotency.State(state), TookOver: fields[4] == "1", Lapsed: fields[5] == "1"}
	record.Format, _ = strconv.Atoi(fields[0]) // nonsense gives 0, which is no format
	copy(record.Fingerprint[:], fields[1])
	copy(record.Token[:], fields[2])
	if fields[6] != "" {
		record.Result = []byte(fields[6])
	}
	return record, nil
}

func (s store) Renew(ctx context.Context, c idempotency.Claim) error {
	return s.change(ctx, renew, c, nil, idempotency.ErrLeaseLost)
}

func (s store) Save(ctx context.Context, c idempotency.Claim, result []byte) error {
	return s.change(ctx, save, c, result, idempotency.ErrLeaseLost)
}

func (s store) Release(ctx context.Context, c idempotency.Claim) error {
	_, err := s.run(ctx, release, c)
	return err
}

func (s store) Settle(ctx context.Context, c idempotency.Claim, result []byte) error {
	return s.change(ctx, settle, c, result, idempotency.ErrNothingToSettle)
}

// change runs a script that answers 0 if it declines, and then returns declined.
func (s store) change(ctx context.Context, script *redis.Script, c idempotency.Claim, result []byte, declined error) error {
	answer, err := s.run(ctx, script, c, result)
	if err == nil && answer.Val() == int64(0) {
		return declined
	}
	return err
}

func (s store) run(ctx context.Context, script *redis.Script, c idempotency.Claim, more ...any) (*redis.Cmd, error) {
	key := "idempotency:" + hex.EncodeToString(c.ID[:])
	// The braces put the mark of a released token in the record's slot of a cluster.
	released := "idempotency:released:{" + key + "}" + hex.EncodeToString(c.Token[:])
	args := append([]any{c.Token[:], c.Lease.Milliseconds(), c.TTL.Milliseconds(), int(c.State), c.Service}, more...)
	answer, err := bounded(ctx, func() (*redis.Cmd, error) {
		answer := script.Run(ctx, s.client, []string{key, released}, args...)
		return answer, answer.Err()
	})
	if err != nil {
		return nil, fmt.Errorf("redis: %w", err)
	}
	return answer, nil
}

// bounded returns when call does, or when ctx ends. A client with the default
// options ignores the deadline of ctx while it reads, and ends the call at its own.
func bounded[T any](ctx context.Context, call func() (T, error)) (T, error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}
