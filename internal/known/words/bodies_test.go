package words

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestIsGraphQLQuery(t *testing.T) {
	for text, want := range map[string]bool{
		"query Viewer { viewer { login } }":        true,
		"\n\t# who am I\nquery($id: ID!) { a }":    true,
		`\n{ viewer { login } }`:                   true,
		"mutation { pay }":                         false,
		"query A { a } mutation B { pay }":         false,
		`{"match_all": {}}`:                        false,
		"query":                                    false,
		"INSERT INTO charges (cents) VALUES (500)": false,
		Hole: false,
	} {
		assert.Equal(t, want, IsGraphQLQuery(text), text)
	}
}

func TestFieldsInJSON(t *testing.T) {
	fields := FieldsInJSON(`{"jsonrpc":"2.0", "method": "get\"x", "params": [{"method": "send"}], "id": ` + Hole + `}`)
	assert.Equal(t, map[string]string{"jsonrpc": "2.0", "method": `get\"x`, "params": "", "id": ""}, fields)
}

func TestPrecondition(t *testing.T) {
	assert.True(t, Precondition("If-Match", `"v1"`))
	assert.True(t, Precondition("If-Match", Hole))
	assert.True(t, Precondition("If-None-Match", "*"))
	assert.True(t, Precondition("If-None-Match", Hole))
	assert.False(t, Precondition("If-Match", "*"))
	assert.False(t, Precondition("If-None-Match", `"`+Hole+`"`))
	assert.False(t, Precondition("Accept", "*"))
}

func TestAConflictOnAGeneratedIDIsNoGuard(t *testing.T) {
	for statement, adds := range map[string]bool{
		"INSERT INTO t (id, n) VALUES (gen_random_uuid(), $1) ON CONFLICT (id) DO NOTHING": true,
		"INSERT INTO t (id, n) VALUES (gen_random_uuid(), $1) ON CONFLICT (n) DO NOTHING":  false,
		"INSERT INTO t (id, n) VALUES (gen_random_uuid(), $1) ON CONFLICT DO NOTHING":      false,
		"INSERT INTO t (id, n) VALUES ($1, $2) ON CONFLICT (id) DO NOTHING":                false,
	} {
		assert.Equal(t, adds, ParseStatement(statement).Adds, statement)
	}
}
