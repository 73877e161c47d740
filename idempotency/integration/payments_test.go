//go:build linux

package integration

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/idempotency/integration/internal/servers"
)

// Handlers panic or answer 500 after their charge, both servers are killed, and the
// store stalls and restarts. The setups run together, since each waits out a lease.
func TestThousandPaymentsThroughFaults(t *testing.T) {
	var wg sync.WaitGroup
	for _, setup := range []string{"redis", "postgres", "postgres transaction"} {
		wg.Go(func() { t.Run(setup, func(t *testing.T) { payThroughFaults(t, newShop(t, setup)) }) })
	}
	wg.Wait()
}

func payThroughFaults(t *testing.T, shop shop) {
	a, b := shop.server, shop.server
	a.DieAfter = payments / 16
	first, second := a.start(t), b.start(t)

	crowd := payAll(t, []string{a.Addr, b.Addr}, map[int]func(){
		payments * 3 / 10: func() {
			a.DieAfter = 0
			first.Restart()
		},
		payments * 4 / 10: second.Restart,
		payments * 5 / 10: func() {
			defer shop.store.Stall()()
			time.Sleep(7 * time.Second) // longer than a call to the store may take
		},
		payments * 7 / 10: shop.store.Restart,
	})

	charges, reports := shop.charges(), first.Output()+second.Output()
	require.Len(t, crowd.endings, payments)
	ended := map[int]int{}
	for payment, statuses := range crowd.endings {
		assert.LessOrEqual(t, charges[payment], 1, "charges of %s", payment)
		ended[slices.Min(statuses)]++
		for _, status := range statuses {
			switch status {
			case http.StatusCreated:
				assert.Equal(t, 1, charges[payment], "charges of %s", payment)
				assert.Len(t, crowd.receipts[payment], 1, "different receipts for %s", payment)
			case http.StatusPaymentRequired:
				assert.Zero(t, charges[payment], "charges of %s", payment)
			default:
				assert.Equal(t, http.StatusInternalServerError, status, payment)
				assert.True(t, strings.Contains(reports, "unknown: "+payment+"."), "%s was not reported as unknown", payment)
			}
		}
	}
	if shop.server.Ledger == "" {
		assert.Equal(t, map[int]int{http.StatusCreated: payments}, ended)
	} else {
		assert.Greater(t, ended[http.StatusCreated], payments/2)
		assert.Positive(t, ended[http.StatusInternalServerError])
	}
	assert.Positive(t, min(crowd.lost.Load(), crowd.hungUp.Load(), crowd.replays.Load()))
	t.Logf("%d charged; ended as paid %d, refused %d, unknown %d; %v", len(charges), ended[201], ended[402], ended[500], crowd)
}

// A shop is a store, the settings of servers that use it, and their charges.
type shop struct {
	store   *servers.Process
	server  server
	charges func() map[string]int
}

func newShop(t *testing.T, setup string) (s shop) {
	var read func() (string, error)
	if setup == "redis" {
		s.store, _ = servers.Redis(t)
		s.server.Redis = s.store.Addr
	} else {
		store, db := startPostgres(t)
		s.store, s.server.Postgres = store, store.Addr
		read = func() (lines string, err error) {
			db.SetMaxIdleConns(0) // they are from before the restart
			err = db.QueryRowContext(t.Context(), `SELECT string_agg(payment, ' ') FROM charges`).Scan(&lines)
			return lines, err
		}
	}
	if setup != "postgres transaction" {
		file := filepath.Join(t.TempDir(), "ledger")
		s.server.Ledger = file
		read = func() (string, error) {
			lines, err := os.ReadFile(file)
			return string(lines), err
		}
	}
	s.charges = func() map[string]int {
		lines, err := read()
		require.NoError(t, err)
		charges := map[string]int{}
		for payment := range strings.FieldsSeq(lines) {
			charges[payment]++
		}
		return charges
	}
	return s
}
