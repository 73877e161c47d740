package redisstore

import "github.com/redis/go-redis/v9"

// prelude names the arguments of every script on a record, and reads the clock and
// the record. Times are in milliseconds, and a field that is missing reads as false.
//
// One hash holds the records of all services for an ID, each under its own prefix
// and with its own expiry. A hash from the first release has one record, with no
// prefix, which expires with the hash.
const prelude = `
local UNKNOWN, RERUNNABLE = 0, 1
local key, token, lease, ttl, my_state = KEYS[1], ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local prefix = redis.call('HEXISTS', key, 'format') == 1 and '' or ARGV[5] .. ':'
local fields = {}
for i, name in ipairs{'format', 'fingerprint', 'token', 'state', 'took_over', 'lease_end', 'expiry', 'result'} do
	fields[i] = prefix .. name
end
local format, fingerprint, owner, state, took_over, lease_end, expiry, result =
	unpack(redis.call('HMGET', key, unpack(fields)))
state = tonumber(state) or UNKNOWN

local function delete()
	redis.call('HDEL', key, unpack(fields))
	format, owner, result = false, false, false
end

if expiry and tonumber(expiry) <= now then delete() end

local function lapsed() return not result and tonumber(lease_end) <= now end

-- extend stores the owner and the state, with a lease that lasts for term.
local function extend(term)
	lease_end = now + term
	redis.call('HSET', key, prefix .. 'token', owner, prefix .. 'state', state,
		prefix .. 'lease_end', lease_end, prefix .. 'expiry', lease_end + ttl)
	local alone = redis.call('HLEN', key) <= #fields
	if alone or redis.call('PTTL', key) < term + ttl then redis.call('PEXPIRE', key, term + ttl) end
end
`

// weakness says how the server may forget a record, or gives false. Only INFO
// tells that to a script, and it works where CONFIG is turned off.
const weakness = `
local function weakness()
	local memory, persistence = redis.pcall('INFO', 'memory'), redis.pcall('INFO', 'persistence')
	if type(memory) ~= 'string' or type(persistence) ~= 'string' then
		return 'its settings cannot be read: allow this user the command INFO'
	end
	local function has(info, line) return string.find(info, '\n' .. line .. '\r', 1, true) end
	if not has(persistence, 'aof_enabled:1') then
		return 'it loses keys at a restart: set appendonly yes and appendfsync always'
	end
	if not has(memory, 'maxmemory:0') and not has(memory, 'maxmemory_policy:noeviction') then
		return 'it evicts keys when it is full: set maxmemory-policy noeviction'
	end
	return false
end
`

var (
	check = redis.NewScript(weakness + `return weakness() or ''`)

	// claim returns the fields of the record, or a weakness alone. It looks for one
	// before each run, since a restart or a failover can change the settings.
	claim = redis.NewScript(prelude + weakness + `
local my_format, my_fingerprint, durable = ARGV[6], ARGV[7], ARGV[8] == '1'
if redis.call('EXISTS', KEYS[2]) == 1 then
	return {my_format, my_fingerprint, '', '0', '0', '0', ''}
elseif format and format ~= my_format then
	return {format, '', '', '0', '0', '0', ''}
end

local yields = format and lapsed() and owner ~= token and fingerprint == my_fingerprint
	and math.max(state, my_state) == RERUNNABLE
if not format or yields then
	local refusal = durable and weakness()
	if refusal then return {refusal} end
	format, fingerprint, owner, state, took_over = my_format, my_fingerprint, token, my_state, yields and '1' or '0'
	redis.call('HSET', key, prefix .. 'format', format, prefix .. 'fingerprint', fingerprint, prefix .. 'took_over', took_over)
	extend(lease)
end
return {format, fingerprint, owner, tostring(state), took_over, lapsed() and '1' or '0', result or ''}`)

	renew = redis.NewScript(prelude + `
if owner ~= token then return 0 end
if not result then
	state = math.max(state, my_state)
	extend(lease)
end
return 1`)

	save = redis.NewScript(prelude + `
if owner ~= token then return 0 end
if not result then
	state = my_state
	redis.call('HSET', key, prefix .. 'result', ARGV[6])
	extend(0)
end
return 1`)

	// release marks its token as spent, for as long as TCP may go on resending a
	// claim. It does that last, since a full Redis refuses a script only if the
	// first write would take memory.
	release = redis.NewScript(prelude + `
if owner == token and result then return 1 end
if owner == token and took_over == '1' then
	state = RERUNNABLE
	extend(0)
elseif owner == token then
	delete()
end
redis.call('SET', KEYS[2], '', 'EX', 15 * 60)
return 1`)

	settle = redis.NewScript(prelude + `
if owner == token then return 1 end
if not format or not (lapsed() or result and state == UNKNOWN) then return 0 end
owner, state = token, my_state
if ARGV[6] == '' then
	redis.call('HDEL', key, prefix .. 'result')
else
	redis.call('HSET', key, prefix .. 'result', ARGV[6])
end
extend(0)
return 1`)
)
