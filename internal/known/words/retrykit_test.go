package words

import (
	"net/http"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint"
	"github.com/retrylint/retrylint/retrykit"
)

// A retry that the linter passes for its key must be one that retrykit makes, and the other way round.
func TestRetrykitKnowsTheSameKeys(t *testing.T) {
	source, err := retrylint.HelperSource.ReadFile("retrykit/keyname.go")
	require.NoError(t, err)
	names := slices.Concat(vendorKeys, []string{
		"X-Payout-Idempotency", "Upstash-Deduplication-Id", "X-GitHub-Delivery", "WEBHOOK_ID", "X-Request-Id", "Delivery-Date",
		"X-Express-Delivery", "X-Forwarded-Upstream", "X-Idempotent", "X-Dedupe", "X-Dedup-Window",
	})
	for _, literal := range regexp.MustCompile(`"([\w-]+)"`).FindAllSubmatch(source, -1) {
		names = append(names, string(literal[1]))
	}
	for _, name := range names {
		for _, value := range slices.Concat([]string{"k", "1", "False"}, notKeys) {
			req := &http.Request{Method: http.MethodPost, Header: http.Header{name: {value}}}
			hasKey := retrykit.KeyedRequest("other", req) == req
			if name == "clienttoken" {
				assert.False(t, hasKey, "as a header it may be a credential, on which no write may be repeated")
			} else {
				assert.Equal(t, Keys(nil).InHeader(name, value), hasKey, "%s: %s", name, value)
			}
		}
	}
}
