// Package redisstore keeps the records of package idempotency in Redis.
//
// A record is a hash under "idempotency:" and its ID in hex, and each operation
// is one Lua script on that one key. A key that Redis forgets can run again, so
// set appendonly to yes, appendfsync to always and maxmemory-policy to noeviction.
package redisstore

import (
	"context"
	"encoding/hex"
	"fmt"
	"strconv"

	"github.com/redis/go-redis/v9"

	"github.com/retrylint/retrylint/idempotency"
)

// New returns a store that uses client. Give that ContextTimeoutEnabled, or else
// only its own timeouts bound a call.
func New(client redis.Scripter) idempotency.Store { return store{client} }

type store struct{ client redis.Scripter }

// prelude names the arguments of every script, and reads the clock and the record.
// Times are in milliseconds. A field that is missing reads as false.
const prelude = `
local key, token, lease, ttl = KEYS[1], ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local format, fingerprint, owner, took_over, lease_end, result =
	unpack(redis.call('HMGET', key, 'format', 'fingerprint', 'token', 'took_over', 'lease_end', 'result'))

local function extend()
	lease_end = now + lease
	redis.call('HSET', key, 'lease_end', lease_end)
	redis.call('PEXPIRE', key, lease + ttl)
end
`

var (
	claim = redis.NewScript(prelude + `
local my_format, my_fingerprint, take_over = ARGV[4], ARGV[5], ARGV[6] == '1'
local function lapsed() return not result and tonumber(lease_end) <= now end
local function own(taken)
	format, fingerprint, owner, took_over = my_format, my_fingerprint, token, taken
	redis.call('HSET', key, 'format', format, 'fingerprint', fingerprint, 'token', owner, 'took_over', took_over)
	extend()
end

if redis.call('EXISTS', key) == 0 then
	own('0')
elseif format ~= my_format then
	return {format or '0', '', '', '0', '0', ''}
elseif take_over and lapsed() and owner ~= token and fingerprint == my_fingerprint then
	own('1')
end
return {format, fingerprint, owner, took_over, lapsed() and '1' or '0', result or ''}`)

	renew = redis.NewScript(prelude + `
if owner ~= token then return 0 end
if not result then extend() end
return 1`)

	save = redis.NewScript(prelude + `
if owner ~= token then return 0 end
if not result then
	redis.call('HSET', key, 'result', ARGV[4])
	redis.call('PEXPIRE', key, ttl)
end
return 1`)

	release = redis.NewScript(prelude + `
if owner ~= token or result then return 0 end
if took_over == '1' then
	redis.call('HSET', key, 'lease_end', now)
else
	redis.call('DEL', key)
end
return 1`)
)

func (s store) Claim(ctx context.Context, c idempotency.Claim) (idempotency.Record, error) {
	fields, err := s.run(ctx, claim, c, c.Format, c.Fingerprint[:], c.TakeOver).StringSlice()
	if err != nil {
		return idempotency.Record{}, fmt.Errorf("redis: %w", err)
	}
	if len(fields) != 6 {
		return idempotency.Record{}, fmt.Errorf("redis: the record has %d fields of 6", len(fields))
	}
	record := idempotency.Record{TookOver: fields[3] == "1", Lapsed: fields[4] == "1"}
	record.Format, _ = strconv.Atoi(fields[0]) // nonsense gives 0, which is no format
	copy(record.Fingerprint[:], fields[1])
	copy(record.Token[:], fields[2])
	if fields[5] != "" {
		record.Result = []byte(fields[5])
	}
	return record, nil
}

func (s store) Renew(ctx context.Context, c idempotency.Claim) error {
	return owned(s.run(ctx, renew, c))
}

func (s store) Save(ctx context.Context, c idempotency.Claim, result []byte) error {
	return owned(s.run(ctx, save, c, result))
}

func (s store) Release(ctx context.Context, c idempotency.Claim) error {
	if err := s.run(ctx, release, c).Err(); err != nil {
		return fmt.Errorf("redis: %w", err)
	}
	return nil
}

func (s store) run(ctx context.Context, script *redis.Script, c idempotency.Claim, more ...any) *redis.Cmd {
	key := "idempotency:" + hex.EncodeToString(c.ID[:])
	args := append([]any{c.Token[:], c.Lease.Milliseconds(), c.TTL.Milliseconds()}, more...)
	return script.Run(ctx, s.client, []string{key}, args...)
}

// owned reads the answer of a script that only the owner may run.
func owned(answer *redis.Cmd) error {
	ok, err := answer.Bool()
	switch {
	case err != nil:
		return fmt.Errorf("redis: %w", err)
	case !ok:
		return idempotency.ErrLeaseLost
	}
	return nil
}
