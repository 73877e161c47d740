//go:build linux

package integration

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"log"
	"net/http"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/idempotency"
	"github.com/retrylint/retrylint/idempotency/integration/internal/servers"
	"github.com/retrylint/retrylint/idempotency/pgstore"
	"github.com/retrylint/retrylint/idempotency/redisstore"
)

// A server is the settings of a payment server, which is this test binary run
// again, so that it has the race detector too.
type server struct {
	Addr            string
	Redis, Postgres string // the address of the one that it uses
	Ledger          string // the file that charges go to; if none, the run's transaction
	DieAfter        int32  // it is killed between this charge and its save
}

const serverVariable = "PAYMENT_SERVER"

func TestMain(m *testing.M) {
	if settings := os.Getenv(serverVariable); settings != "" {
		var s server
		if err := json.Unmarshal([]byte(settings), &s); err != nil {
			log.Fatal(err)
		}
		log.Fatal(s.serve())
	}
	m.Run()
}

// start runs the server with the settings that s has at each start.
func (s *server) start(t *testing.T) *servers.Process {
	s.Addr = servers.FreeAddr(t)
	process := servers.Start(t, s.Addr, func() *exec.Cmd {
		settings, err := json.Marshal(s)
		require.NoError(t, err)
		cmd := exec.Command(os.Args[0])
		cmd.Env = append(os.Environ(), serverVariable+"="+string(settings))
		return cmd
	})
	t.Cleanup(func() {
		assert.NotRegexp(t, "DATA RACE|runtime error", process.Output())
	})
	return process
}

func (s *server) serve() error {
	// The settings are the defaults. Only a server whose charges are in the transaction says that it is.
	config := idempotency.Config{Service: "payments", Rerunnable: s.Ledger == "", OnError: func(_ context.Context, err error) {
		if unknown := new(idempotency.UnknownError); errors.As(err, &unknown) {
			fmt.Printf("unknown: %s/%s.\n", unknown.Scope, unknown.Key)
		}
	}}
	var charge func(ctx context.Context, payment string) error
	if s.Redis != "" {
		config.Store = redisstore.New(redis.NewClient(&redis.Options{Addr: s.Redis}))
	} else {
		db, err := servers.OpenPostgres(s.Postgres)
		if err != nil {
			return err
		}
		store := pgstore.New(db)
		config.Store = store
		charge = func(ctx context.Context, payment string) error { return chargeIn(ctx, store, payment) }
	}
	if s.Ledger != "" {
		ledger, err := os.OpenFile(s.Ledger, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return err
		}
		charge = func(_ context.Context, payment string) error {
			_, err := fmt.Fprintln(ledger, payment)
			return err
		}
	}
	guard, err := idempotency.New(config)
	if err != nil {
		return err
	}

	var charges atomic.Int32
	once := guard.Middleware(func(r *http.Request) string { return r.Header.Get("Account") })
	return http.ListenAndServe(s.Addr, once(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		payment := r.Header.Get("Account") + "/" + r.Header.Get("Idempotency-Key")
		fault := crc32.ChecksumIEEE([]byte(payment)) % 20
		if idempotency.TookOver(r.Context()) {
			fault = 19 // or else a rerunnable payment would never end
		}
		if fault == 0 && !config.Rerunnable {
			http.Error(w, "card declined", http.StatusPaymentRequired)
			return
		}
		if err := charge(r.Context(), payment); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		if charges.Add(1) == s.DieAfter {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		}
		switch fault {
		case 1:
			panic("after the charge")
		case 2:
			http.Error(w, "after the charge", http.StatusInternalServerError)
			return
		}
		// A hang-up that reached the handler would fail it here, after its effect.
		select {
		case <-r.Context().Done():
			http.Error(w, context.Cause(r.Context()).Error(), http.StatusInternalServerError)
		case <-time.After(10 * time.Millisecond):
			w.WriteHeader(http.StatusCreated)
			_, _ = fmt.Fprint(w, payment, " ", rand.Text())
		}
	})))
}
