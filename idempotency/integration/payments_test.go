//go:build linux

package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/idempotency/integration/internal/servers"
)

var setups = []string{"redis", "postgres", "postgres transaction"}

func TestThousandPaymentsMakeThousandCharges(t *testing.T) {
	for _, setup := range setups {
		t.Run(setup, func(t *testing.T) {
			shop := newShop(t, setup)
			a, b := shop.server, shop.server
			a.start(t)
			b.start(t)

			crowd := payAll(t, []string{a.Addr, b.Addr}, nil)

			charges := shop.charges()
			assert.Len(t, charges, payments)
			for payment, told := range charges {
				assert.Len(t, told, 1, "charges of %s", payment)
				assert.Len(t, crowd.receipts[payment], 1, "different receipts for %s", payment)
			}
			assert.Positive(t, min(crowd.lost.Load(), crowd.hungUp.Load(), crowd.replays.Load()))
			t.Logf("%v; %v", charges, crowd)
		})
	}
}

func TestCrashesChargeNothingTwiceUntold(t *testing.T) {
	for _, setup := range setups {
		t.Run(setup, func(t *testing.T) {
			shop := newShop(t, setup)
			shop.server.Lease = 2 * time.Second
			a, b := shop.server, shop.server
			a.DieAfter = payments / 8
			doomed := a.start(t)
			b.start(t)

			crowd := payAll(t, []string{a.Addr, b.Addr}, map[int]func(){
				payments / 2: func() {
					a.DieAfter = 0
					doomed.Restart()
				},
				payments * 3 / 4: shop.store.Restart,
			})

			charges := shop.charges()
			assert.Len(t, charges, payments)
			for payment, told := range charges {
				if shop.server.Ledger == "" {
					assert.Len(t, told, 1, "charges of %s", payment)
					assert.Len(t, crowd.receipts[payment], 1, "different receipts for %s", payment)
				} else {
					assert.LessOrEqual(t, len(told)-count(told), 1, "untold charges of %s", payment)
				}
			}
			assert.Positive(t, charges.takeovers())
			t.Logf("%v; %v", charges, crowd)
		})
	}
}

// A shop is a store, the settings of servers that use it, and their charges.
type shop struct {
	store   *servers.Process
	server  server
	charges func() ledger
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
			err = db.QueryRowContext(t.Context(), `SELECT string_agg(payment || ' ' || took_over, E'\n') FROM charges`).Scan(&lines)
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
	s.charges = func() ledger {
		lines, err := read()
		require.NoError(t, err)
		charges := make(ledger)
		for line := range strings.Lines(lines) {
			payment, told, _ := strings.Cut(strings.TrimSpace(line), " ")
			charges[payment] = append(charges[payment], told == "true")
		}
		return charges
	}
	return s
}

// A ledger says for each charge of a payment whether its handler was told of a takeover.
type ledger map[string][]bool

func (l ledger) takeovers() (n int) {
	for _, told := range l {
		n += count(told)
	}
	return n
}

func (l ledger) String() string {
	charges := 0
	for _, told := range l {
		charges += len(told)
	}
	return fmt.Sprintf("%d charges of %d payments, %d after a takeover", charges, len(l), l.takeovers())
}

func count(flags []bool) (n int) {
	for _, set := range flags {
		if set {
			n++
		}
	}
	return n
}
