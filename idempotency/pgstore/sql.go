package pgstore

// Schema is the statement that makes the store's table in the first schema of the
// search path, or brings it up to date. Put it in a migration, or execute it at
// each start: it does nothing if the table is current, and processes may run it
// at the same time.
const Schema = `DO $$
DECLARE
	own  regclass;
	used regclass;
BEGIN
	PERFORM pg_advisory_xact_lock(hashtext('idempotency_keys'));
	own := to_regclass(quote_ident(current_schema()) || '.idempotency_keys');
	used := to_regclass('idempotency_keys');

	IF own IS NULL THEN
		CREATE TABLE idempotency_keys (
			id          bytea NOT NULL,
			format      integer NOT NULL,
			fingerprint bytea NOT NULL,
			token       bytea NOT NULL,
			took_over   boolean NOT NULL,
			lease_end   timestamptz NOT NULL,
			expiry      timestamptz NOT NULL,
			result      bytea,
			service     text NOT NULL DEFAULT '',
			state       integer NOT NULL DEFAULT 0,
			PRIMARY KEY (id, service)
		);
		CREATE INDEX ON idempotency_keys (expiry);
		-- The new table hides one further down the path, where the first release kept this service's records.
		IF has_table_privilege(used, 'UPDATE') THEN
			EXECUTE format('LOCK TABLE %1$s IN SHARE MODE; INSERT INTO idempotency_keys SELECT * FROM %1$s WHERE expiry > now()', used);
			DELETE FROM idempotency_keys WHERE service <> '';
		END IF;
		RETURN;
	END IF;

	BEGIN
		PERFORM service FROM idempotency_keys LIMIT 0;
	EXCEPTION WHEN undefined_column THEN
		-- The table is from the first release, and its records name no service.
		ALTER TABLE idempotency_keys
			ADD service text NOT NULL DEFAULT '',
			ADD state integer NOT NULL DEFAULT 0,
			DROP CONSTRAINT idempotency_keys_pkey,
			ADD PRIMARY KEY (id, service);
	END;
END $$`

// withClaim begins each statement on a record, and names its arguments as the row c.
// Their types are spelled out, since under the simple protocol they come as text.
// The service is empty while the ID has a record that names none.
//
// Inside a transaction, now() would be the time at which that began. The states
// are 0 for unknown, 1 for rerunnable and 2 for committed.
const withClaim = `
WITH c AS (SELECT
	$1::bytea AS id,
	coalesce((SELECT service FROM idempotency_keys
		WHERE id = $1::bytea AND service = '' AND expiry > statement_timestamp()), $2::text) AS service,
	$3::bytea AS token,
	$4::integer AS state,
	$5::integer AS format,
	$6::bytea AS fingerprint,
	nullif($7::bytea, '') AS result,
	statement_timestamp() AS now,
	make_interval(secs => $8::float8) AS lease,
	make_interval(secs => $9::float8) AS ttl,
	-- A crash must not undo a claim that has been granted.
	CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END AS durable)
`

// live matches the record of c.
const live = `k.id = c.id AND k.service = c.service AND k.expiry > c.now`

const (
	// claim returns no row if it changes none.
	claim = withClaim + `
INSERT INTO idempotency_keys AS k (id, service, token, state, format, fingerprint, took_over, lease_end, expiry)
SELECT id, service, token, state, format, fingerprint, false, now + lease, now + lease + ttl FROM c
ON CONFLICT (id, service) DO UPDATE SET
	token = excluded.token, state = excluded.state, format = excluded.format, fingerprint = excluded.fingerprint,
	took_over = k.expiry > clock_timestamp(), lease_end = excluded.lease_end, expiry = excluded.expiry, result = NULL
WHERE k.token <> excluded.token AND (k.expiry <= clock_timestamp()
	OR k.result IS NULL AND k.lease_end <= statement_timestamp() AND greatest(k.state, excluded.state) = 1
		AND k.format = excluded.format AND k.fingerprint = excluded.fingerprint)
RETURNING format, fingerprint, token, state, took_over, lease_end <= statement_timestamp(), result`

	read = withClaim + `
SELECT k.format, k.fingerprint, k.token, k.state, k.took_over, k.result IS NULL AND k.lease_end <= c.now, k.result
FROM idempotency_keys AS k, c WHERE ` + live

	renew = withClaim + `
UPDATE idempotency_keys AS k SET
	lease_end = c.now + c.lease,
	state = CASE WHEN k.result IS NULL THEN greatest(k.state, c.state) ELSE k.state END,
	expiry = CASE WHEN k.result IS NULL THEN c.now + c.lease + c.ttl ELSE k.expiry END
FROM c WHERE k.token = c.token AND ` + live

	save = withClaim + `
UPDATE idempotency_keys AS k SET
	result = coalesce(k.result, c.result),
	state = CASE WHEN k.result IS NULL THEN c.state ELSE k.state END,
	expiry = CASE WHEN k.result IS NULL THEN c.now + c.ttl ELSE k.expiry END
FROM c WHERE k.token = c.token AND ` + live

	// release leaves an expired row with its token, even where there was none, and
	// so stops a claim of that token that is still on its way.
	release = withClaim + `
INSERT INTO idempotency_keys AS k (id, service, token, state, format, fingerprint, took_over, lease_end, expiry)
SELECT id, service, token, 1, format, fingerprint, false, now, now FROM c
ON CONFLICT (id, service) DO UPDATE SET
	token = excluded.token, state = excluded.state, lease_end = excluded.lease_end,
	expiry = CASE WHEN k.took_over AND k.expiry > statement_timestamp() THEN k.expiry ELSE excluded.expiry END
WHERE k.token = excluded.token AND k.result IS NULL OR k.expiry <= statement_timestamp()`

	settle = withClaim + `
UPDATE idempotency_keys AS k SET token = c.token, state = c.state, result = c.result, lease_end = c.now, expiry = c.now + c.ttl
FROM c WHERE (k.token = c.token OR CASE WHEN k.result IS NULL THEN k.lease_end <= c.now ELSE k.state = 0 END) AND ` + live

	// One claim in 64 deletes up to 256 rows, so they go faster than they come. An
	// expired row stays for as long as TCP may go on resending a claim.
	sweepOdds = 64
	sweep     = `
DELETE FROM idempotency_keys WHERE (id, service) IN (
	SELECT id, service FROM idempotency_keys WHERE expiry <= statement_timestamp() - interval '15 minutes'
	ORDER BY expiry LIMIT 256 FOR UPDATE SKIP LOCKED)`
)
