//go:build linux

package integration

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/idempotency"
	"github.com/retrylint/retrylint/idempotency/integration/internal/servers"
	"github.com/retrylint/retrylint/idempotency/pgstore"
	"github.com/retrylint/retrylint/idempotency/redisstore"
)

func TestRecordsOfTheFirstReleaseOpen(t *testing.T) {
	t.Run("redis", func(t *testing.T) {
		dump, err := os.ReadFile("testdata/format1.redis")
		require.NoError(t, err)
		_, client := servers.Redis(t)
		for _, line := range strings.Split(strings.TrimSpace(string(dump)), "\n")[2:] {
			var key, field, value string
			_, err := fmt.Sscanf(line, "%s %s %q", &key, &field, &value)
			require.NoError(t, err)
			require.NoError(t, client.HSet(t.Context(), key, field, value).Err())
			require.NoError(t, client.Expire(t.Context(), key, time.Hour).Err())
		}
		openFirstRecords(t, redisstore.New(client))
	})
	t.Run("postgres", func(t *testing.T) {
		dump, err := os.ReadFile("testdata/format1.sql")
		require.NoError(t, err)
		server, db := servers.Postgres(t)
		_, err = db.ExecContext(t.Context(), string(dump)+"CREATE SCHEMA shipping")
		require.NoError(t, err)
		_, err = pgstore.New(db).Claim(t.Context(), newBid(t, nil).Claim)
		assert.ErrorContains(t, err, "execute pgstore.Schema")

		// With the first path, the release used the table in public and made none of its own.
		for _, path := range []string{"shipping,public", "public"} {
			db := connect(t, server, "search_path="+path)
			for range 2 {
				_, err = db.ExecContext(t.Context(), pgstore.Schema)
				require.NoError(t, err)
			}
			openFirstRecords(t, pgstore.New(db))
		}
	})
}

func openFirstRecords(t *testing.T, store idempotency.Store) {
	charge := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, "ran, told ", idempotency.TookOver(r.Context()))
	})
	var unknown *idempotency.UnknownError
	guard := newGuard(t, idempotency.Config{Store: store, Wait: -1, OnError: func(_ context.Context, err error) {
		assert.True(t, errors.As(err, &unknown), err)
	}})
	h := guard.Middleware(ann)(charge)

	assert.Equal(t, "201 receipt (replay)", post(h, "finished"))
	assert.Regexp(t, "^410", post(h, "streamed"))
	assert.Regexp(t, "^409", post(h, "in flight"))
	assert.Regexp(t, `^500 .*"outcome":"unknown"`, post(h, "crashed"))
	require.NotNil(t, unknown)
	require.NoError(t, guard.Reopen(t.Context(), unknown.ID))
	assert.Equal(t, "200 ran, told true", post(h, "crashed"))
	assert.Equal(t, "200 ran, told true (replay)", post(h, "crashed"))
	assert.Equal(t, "200 ran, told false", post(h, "new"))

	result, err := guard.Do(t.Context(), idempotency.Message{Scope: "ann", Key: "message", Payload: []byte("$5")}, nil)
	require.NoError(t, err)
	assert.Equal(t, "parcel", string(result))
}
