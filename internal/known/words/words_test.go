package words

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestKeysAreKnownByName(t *testing.T) {
	for name, want := range map[string][2]Key{ // as a header, and as a field
		"Idempotency-Key":        {IsKey, IsKey},
		"x_IDEMPOTENT":           {IsKey, IsKey},
		"PayPal-Request-Id":      {IsKey, IsKey},
		"client_token":           {IsKey, IsKey},
		"request_id":             {NoKey, MaybeKey},
		"X-Request-Id":           {NoKey, NoKey},
		"webhook_id":             {IsKey, NoKey},
		"X-Forwarded-Upstream":   {NoKey, NoKey},
		"forwardedUpstream":      {NoKey, NoKey},
		"x_express_delivery":     {IsKey, NoKey},
		"MessageDeduplicationId": {IsKey, IsKey},
		"dedup_key":              {IsKey, IsKey},
		"traceparent":            {NoKey, NoKey},
	} {
		assert.Equal(t, want, [2]Key{HeaderKey(name), FieldKey(name)}, name)
	}
}

func TestKeyInTextFindsWhereTheValueStarts(t *testing.T) {
	for text, want := range map[string]string{
		`{"amount":5,"idempotency_key": "k1"}`: `k1"}`,
		`/pay?amount=5&ClientToken=k1`:         `k1`,
		`<ClientToken>k1</ClientToken>`:        `k1</ClientToken>`,
	} {
		name, at := Keys(nil).InText(text)
		assert.NotEmpty(t, name, text)
		assert.Equal(t, want, text[at:])
	}
	name, _ := Keys(nil).InText(`{"description":"is not idempotent"}`)
	assert.Empty(t, name)
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		pattern *regexp.Regexp
		yes, no []string
	}{
		{speltMutation, []string{"mutation Pay($id: ID!) { pay }", `{"query": "mutation { pay }"}`}, []string{"mutation failed", "query { a }"}},
		{Loopback, []string{"http://localhost:80/a", "127.0.0.1:" + Hole, "unix"}, []string{"https://localhost.example.com", Hole}},
	} {
		for _, s := range c.yes {
			assert.Regexp(t, c.pattern, s)
		}
		for _, s := range c.no {
			assert.NotRegexp(t, c.pattern, s)
		}
	}
}

func TestStatementsThatAdd(t *testing.T) {
	for text, want := range map[string]bool{
		"INSERT INTO t (a) VALUES ($1)":                                                   true,
		"-- name: Add\nINSERT INTO \"t\" (a) VALUES (?)":                                  true,
		"UPDATE t SET n = n + $1 WHERE id = $2":                                           true,
		"INSERT INTO t (id, n) VALUES ($1, 1) ON CONFLICT (id) DO UPDATE SET n = t.n + 1": true,
		"INSERT INTO t (a) VALUES ($1) ON CONFLICT DO NOTHING":                            false,
		"INSERT IGNORE INTO t (a) VALUES (?)":                                             false,
		"INSERT INTO t (a) VALUES ($1) " + Hole:                                           false,
		"UPDATE t SET n = $1 + m WHERE id = $2":                                           false,
		"UPDATE t SET n = n + 1, version = version + 1 WHERE version = $1":                false,
		"SELECT n FROM t": false,
		"UPDATE t SET n = COALESCE(n, 0) + $2 WHERE id = $1":                  true,
		"UPDATE t SET n = COALESCE(m, 0) + $2 WHERE id = $1":                  false,
		"WITH x AS (SELECT 1) INSERT INTO t (a) VALUES ($1)":                  true,
		"WITH x AS (DELETE FROM u RETURNING a) INSERT INTO t SELECT a FROM x": false,
	} {
		assert.Equal(t, want, ParseStatement(text).Adds, text)
	}
}

func TestColumnsFindTheirArguments(t *testing.T) {
	assert.Equal(t, []Column{{"n", 1, false}, {"order_id", 0, true}}, ParseStatement("INSERT INTO orders (n, at, order_id) VALUES ($2, now(), $1)").Columns)
	assert.Equal(t, []Column{{"n", 0, false}, {"id", 1, true}}, ParseStatement("INSERT INTO t (n, id) VALUES (?, ?)").Columns)
}

func TestStatementsTellWhatTheyDoToARow(t *testing.T) {
	for text, want := range map[string]Statement{
		"SELECT EXISTS (SELECT 1\nFROM \"keys\" WHERE k = $1)": {Verb: Read, Table: "keys", Counts: true},
		"INSERT INTO keys (k) VALUES ($1)":                     {Verb: Claim, Table: "keys"},
		"INSERT IGNORE INTO keys (k) VALUES (?)":               {Verb: Claim, Table: "keys", Tolerates: true},
		"DELETE FROM keys WHERE k = $1":                        {Verb: Delete, Table: "keys"},
		"SELECT n FROM accounts WHERE id = $1 FOR UPDATE":      {Verb: Opaque, LocksRows: true},
	} {
		s := ParseStatement(text)
		assert.Equal(t, want, Statement{Verb: s.Verb, Table: s.Table, Counts: s.Counts, Tolerates: s.Tolerates, LocksRows: s.LocksRows}, text)
	}
}

func TestCommandsAreKnownInAnyCase(t *testing.T) {
	assert.True(t, CommandNamed("INCR").Adds)
	assert.Equal(t, Write, CommandNamed("SetEX").Verb)
	assert.Equal(t, Opaque, CommandNamed("Eval").Verb)
}
