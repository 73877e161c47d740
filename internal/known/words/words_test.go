package words

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestKeysAreKnownByName(t *testing.T) {
	for name, want := range map[string][2]Key{ // as a header, and as a field
		"Idempotency-Key":   {IsKey, IsKey},
		"x_IDEMPOTENT":      {IsKey, IsKey},
		"PayPal-Request-Id": {IsKey, IsKey},
		"client_token":      {IsKey, IsKey},
		"request_id":        {NoKey, MaybeKey},
		"X-Request-Id":      {NoKey, NoKey},
		"traceparent":       {NoKey, NoKey},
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
		{ReadPath, []string{Hole + "/oauth/token", "/logs/_search?q=1"}, []string{"/v1/charges", "/search/saved"}},
		{ProbePath, []string{"/healthz", Hole + "/v1/ping"}, []string{"/shipping", "/v1/charges"}},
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
