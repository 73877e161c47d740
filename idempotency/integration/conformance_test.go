//go:build linux

package integration

import (
	"bytes"
	"crypto/rand"
	"database/sql"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/idempotency"
	"github.com/retrylint/retrylint/idempotency/integration/internal/servers"
	"github.com/retrylint/retrylint/idempotency/pgstore"
	"github.com/retrylint/retrylint/idempotency/redisstore"
)

func TestConformance(t *testing.T) {
	t.Run("memory", func(t *testing.T) { conform(t, idempotency.NewMemoryStore(8<<20), conformance) })
	t.Run("redis", func(t *testing.T) {
		_, client := servers.Redis(t)
		conform(t, redisstore.New(client), conformance, remoteConformance)
	})
	t.Run("postgres", func(t *testing.T) {
		server, db := startPostgres(t)
		for name, db := range map[string]*sql.DB{
			"plain":           db,
			"pgbouncer":       servers.PgBouncer(t, server),
			"exec mode":       connect(t, server, "default_query_exec_mode=exec"),
			"repeatable read": connect(t, server, "default_transaction_isolation=repeatable%20read"),
			"serializable":    connect(t, server, "default_transaction_isolation=serializable"),
		} {
			t.Run(name, func(t *testing.T) {
				conform(t, pgstore.New(db), conformance, remoteConformance)
				db.SetMaxIdleConns(0) // the server admits only so many
			})
		}
	})
}

func connect(t *testing.T, server *servers.Process, settings ...string) *sql.DB {
	db, err := servers.OpenPostgres(server.Addr, settings...)
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func startPostgres(t *testing.T) (*servers.Process, *sql.DB) {
	server, db := servers.Postgres(t)
	// Processes that start together all make the table.
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			_, err := db.ExecContext(t.Context(), pgstore.Schema)
			assert.NoError(t, err)
		})
	}
	wg.Wait()
	_, err := db.ExecContext(t.Context(), `CREATE TABLE charges (n serial, payment text, took_over boolean)`)
	require.NoError(t, err)
	return server, db
}

// A bid is a claim on a store. Each of its calls is sent twice, as a driver may.
type bid struct {
	idempotency.Claim
	t     *testing.T
	store idempotency.Store
}

func newBid(t *testing.T, store idempotency.Store) bid {
	b := bid{idempotency.Claim{Service: "shop", Fingerprint: [32]byte{1}, Format: 1}, t, store}
	_, _ = rand.Read(b.ID[:])
	return b.rival()
}

// rival returns another bid for the same key, with times that no test outlasts.
func (b bid) rival() bid {
	_, _ = rand.Read(b.Token[:])
	b.Lease, b.TTL, b.State = time.Hour, time.Hour, idempotency.StateRerunnable
	return b
}

func (b bid) lasting(lease, ttl time.Duration) bid {
	b.Lease, b.TTL = lease, ttl
	return b
}

func (b bid) in(state idempotency.State) bid {
	b.State = state
	return b
}

func (b bid) claim() idempotency.Record {
	b.t.Helper()
	first, err := b.store.Claim(b.t.Context(), b.Claim)
	require.NoError(b.t, err)
	again, err := b.store.Claim(b.t.Context(), b.Claim)
	require.NoError(b.t, err)
	require.Equal(b.t, first, again)
	return first
}

func (b bid) twice(call func() error) error {
	b.t.Helper()
	err := call()
	require.Equal(b.t, err, call())
	return err
}

func (b bid) renew() error {
	return b.twice(func() error { return b.store.Renew(b.t.Context(), b.Claim) })
}

func (b bid) save(result string) error {
	return b.twice(func() error { return b.store.Save(b.t.Context(), b.Claim, []byte(result)) })
}

func (b bid) release() {
	require.NoError(b.t, b.twice(func() error { return b.store.Release(b.t.Context(), b.Claim) }))
}

func (b bid) settle(result []byte) error {
	return b.twice(func() error { return b.store.Settle(b.t.Context(), b.Claim, result) })
}

// crash claims the key with a lease that is over at once.
func (b bid) crash() { b.lasting(0, time.Hour).claim() }

// The records that a bid can own.

func (b bid) running() idempotency.Record {
	return idempotency.Record{Format: b.Format, Fingerprint: b.Fingerprint, Token: b.Token, State: b.State}
}

func (b bid) takenOver() idempotency.Record {
	r := b.running()
	r.TookOver = true
	return r
}

func (b bid) lapsed() idempotency.Record {
	r := b.running()
	r.Lapsed = true
	return r
}

func (b bid) done(result string) idempotency.Record {
	r := b.running()
	r.Result = []byte(result)
	return r
}

// brief is a time that tests wait out. None needs to act within it.
const brief = 20 * time.Millisecond

func outlastBrief() { time.Sleep(2 * brief) }

type suite map[string]func(t *testing.T, a, b bid)

// conformance says what a store must do. a and b are bids for one new key.
var conformance = suite{
	"the first claim owns the key": func(t *testing.T, a, b bid) {
		assert.Equal(t, a.running(), a.claim())
		b.Fingerprint[0]++
		assert.Equal(t, a.running(), b.claim())
		b.ID[31]++
		assert.Equal(t, b.running(), b.claim())
	},
	"a result comes back whole, and stays": func(t *testing.T, a, b bid) {
		result := string(bytes.Repeat([]byte{0, 0xff, '\r', '\n'}, 1<<18))
		a.crash()
		require.NoError(t, a.save(result))
		require.NoError(t, a.save("another"))
		require.NoError(t, a.lasting(0, brief).renew())
		a.release()
		outlastBrief()
		assert.True(t, assert.ObjectsAreEqual(a.done(result), b.claim()))
	},
	"a release frees the key": func(t *testing.T, a, b bid) {
		a.claim()
		a.release()
		assert.ErrorIs(t, a.renew(), idempotency.ErrLeaseLost)
		assert.ErrorIs(t, a.save("late"), idempotency.ErrLeaseLost)
		b.Fingerprint[0]++
		assert.Equal(t, b.running(), b.claim())
	},
	"a lease ends by itself": func(t *testing.T, a, b bid) {
		_, err := a.store.Claim(t.Context(), a.lasting(brief, time.Hour).Claim)
		require.NoError(t, err)
		outlastBrief()
		assert.Equal(t, b.takenOver(), b.claim())
		assert.Equal(t, b.takenOver(), b.rival().claim())
	},
	"a renewal sets the lease": func(t *testing.T, a, b bid) {
		a.crash()
		require.NoError(t, a.renew())
		assert.Equal(t, a.running(), b.claim())
		require.NoError(t, a.lasting(0, time.Hour).renew())
		assert.Equal(t, b.takenOver(), b.claim())
	},
	"the old owner is fenced off": func(t *testing.T, a, b bid) {
		a.crash()
		b.claim()
		assert.ErrorIs(t, a.lasting(0, time.Hour).renew(), idempotency.ErrLeaseLost)
		assert.ErrorIs(t, a.save("stale"), idempotency.ErrLeaseLost)
		a.release()
		assert.Equal(t, b.takenOver(), b.rival().claim())
	},
	"a takeover is remembered through a release": func(t *testing.T, a, b bid) {
		a.crash()
		b.claim()
		b.release()
		c := b.rival()
		assert.Equal(t, c.takenOver(), c.claim())
	},
	"only a like claim takes over": func(t *testing.T, a, b bid) {
		a.crash()
		other, later := b, b
		other.Fingerprint[0]++
		later.Format++
		assert.Equal(t, a.Format, later.claim().Format)
		for _, unlike := range []bid{a, other} {
			assert.Equal(t, a.lapsed(), unlike.claim())
		}
	},
	"only rerunnable work is taken over": func(t *testing.T, a, _ bid) {
		const unknown, rerunnable, committed = idempotency.StateUnknown, idempotency.StateRerunnable, idempotency.StateCommitted
		for states, taken := range map[[2]idempotency.State]bool{
			{unknown, unknown}: false, {unknown, rerunnable}: true, {rerunnable, unknown}: true, {committed, rerunnable}: false,
		} {
			a.ID[0]++
			a, b := a.in(states[0]), a.rival().in(states[1])
			a.crash()
			if taken {
				assert.Equal(t, b.takenOver(), b.claim(), states)
			} else {
				assert.Equal(t, a.lapsed(), b.claim(), states)
			}
		}
	},
	"a renewal only raises the state": func(t *testing.T, a, b bid) {
		committed := a.in(idempotency.StateCommitted)
		a.claim()
		require.NoError(t, committed.renew())
		require.NoError(t, a.lasting(0, time.Hour).renew())
		assert.Equal(t, committed.lapsed(), b.claim())
	},
	"services keep apart": func(t *testing.T, a, b bid) {
		b.Service = "shop:2"
		a.claim()
		assert.Equal(t, b.running(), b.claim())
		require.NoError(t, b.store.Save(t.Context(), b.lasting(0, brief).Claim, []byte("b's")))
		outlastBrief()
		c := b.rival()
		assert.Equal(t, c.running(), c.claim())
		c.release()
		assert.Equal(t, a.running(), a.rival().claim())
	},
	"a crash is settled": func(t *testing.T, a, b bid) {
		operator := b.rival().in(idempotency.StateCommitted)
		assert.ErrorIs(t, operator.settle([]byte("found")), idempotency.ErrNothingToSettle)
		a.claim()
		assert.ErrorIs(t, operator.settle([]byte("found")), idempotency.ErrNothingToSettle)
		require.NoError(t, a.lasting(0, time.Hour).renew())
		require.NoError(t, operator.settle([]byte("found")))
		assert.ErrorIs(t, a.save("late"), idempotency.ErrLeaseLost)
		assert.ErrorIs(t, b.settle(nil), idempotency.ErrNothingToSettle)
		assert.Equal(t, operator.done("found"), b.claim())
	},
	"a saved failure is reopened": func(t *testing.T, a, b bid) {
		a.claim()
		require.NoError(t, a.in(idempotency.StateUnknown).save("500"))
		require.NoError(t, b.rival().settle(nil))
		b = b.in(idempotency.StateUnknown)
		assert.Equal(t, b.takenOver(), b.claim())
	},
	"a result expires": func(t *testing.T, a, b bid) {
		a.claim()
		require.NoError(t, a.store.Save(t.Context(), a.lasting(time.Hour, brief).Claim, []byte("old")))
		outlastBrief()
		b.Fingerprint[0]++
		assert.Equal(t, b.running(), b.claim())
	},
	"a crash is forgotten after the TTL": func(t *testing.T, a, b bid) {
		_, err := a.store.Claim(t.Context(), a.lasting(0, brief).Claim)
		require.NoError(t, err)
		outlastBrief()
		assert.ErrorIs(t, a.renew(), idempotency.ErrLeaseLost)
		assert.Equal(t, b.running(), b.claim())
	},
	"a record outlives a TTL that is shorter than its lease": func(t *testing.T, a, b bid) {
		a = a.lasting(time.Hour, brief)
		a.claim()
		outlastBrief()
		require.NoError(t, a.renew())
		outlastBrief()
		assert.Equal(t, a.running(), b.claim())
	},
	"one of many wins a new key, and one a takeover": func(t *testing.T, a, _ bid) {
		for round := range 20 {
			a.ID[0]++
			if round%2 == 1 {
				a.crash()
			}
			var wg sync.WaitGroup
			winners := make(chan bid, 16)
			for range cap(winners) {
				wg.Go(func() {
					b := a.rival()
					record, err := b.store.Claim(t.Context(), b.Claim)
					if assert.NoError(t, err) && record.Token == b.Token {
						winners <- b
					}
				})
			}
			wg.Wait()
			require.Len(t, winners, 1)
		}
	},
}

// remoteConformance says what a store must do if a network can reorder its calls.
var remoteConformance = suite{
	"a claim that is resent after its release makes no record": func(t *testing.T, a, b bid) {
		a.claim()
		a.release()
		assert.NotEqual(t, a.Token, a.claim().Token)
		assert.Equal(t, b.running(), b.claim())
	},
	"a claim that is overtaken by its release makes no record": func(t *testing.T, a, b bid) {
		a.release()
		assert.NotEqual(t, a.Token, a.claim().Token)
		assert.Equal(t, b.running(), b.claim())
	},
}

func conform(t *testing.T, store idempotency.Store, suites ...suite) {
	for _, tests := range suites {
		for name, test := range tests {
			t.Run(name, func(t *testing.T) {
				a := newBid(t, store)
				test(t, a, a.rival())
			})
		}
	}
}
