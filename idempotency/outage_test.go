package idempotency_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retrylint/retrylint/idempotency"
)

func TestOutageFailsClosed(t *testing.T) {
	for name, f := range map[string]fault{"down": down, "hanging": hanging, "reply lost": replyLost} {
		bubble(t, name, func(t *testing.T) {
			s := newService(t, idempotency.Config{}, tellTakeover)
			s.store.fail(f, "Claim")
			w := s.post()
			wantProblem(t, w, 503)
			equal(t, "the client sees the store's error", strings.Contains(w.Body.String(), errDown.Error()), false)
			s.wantRuns(t, 0)
			s.wantReport(t, `claiming key "k"`)
			s.store.mend()
			wantFresh(t, s.post(), 200, "false")
		})
	}
}

func TestFailOpen(t *testing.T) {
	bubble(t, "runs the handler", func(t *testing.T) {
		s := newService(t, idempotency.Config{FailOpen: true}, created)
		s.store.fail(down, "Claim")
		wantFresh(t, s.post(), 201, "$5")
		s.wantReport(t, errDown.Error())
	})
	bubble(t, "but not for a key that it saw in flight", func(t *testing.T) {
		s := newService(t, idempotency.Config{FailOpen: true}, slow(time.Second, created))
		first, second := s.begin(), s.begin()
		s.store.fail(down, "Claim")
		wantProblem(t, <-second, 503)
		<-first
	})
}

// An alteredStore changes each record on its way out.
type alteredStore struct {
	idempotency.Store
	alter func(*idempotency.Record)
}

func (s alteredStore) Claim(ctx context.Context, c idempotency.Claim) (idempotency.Record, error) {
	record, err := s.Store.Claim(ctx, c)
	s.alter(&record)
	return record, err
}

func TestUnreadableRecordNeverRuns(t *testing.T) {
	for report, alter := range map[string]func(*idempotency.Record){
		"has format 2": func(r *idempotency.Record) { r.Format = 2 },
		"is damaged":   func(r *idempotency.Record) { r.Result = []byte("?") },
	} {
		s := newService(t, idempotency.Config{FailOpen: true, Store: alteredStore{idempotency.NewMemoryStore(1 << 20), alter}}, created)
		wantProblem(t, s.post(), 503)
		s.wantRuns(t, 0)
		s.wantReport(t, report)
	}
}

func TestFailedSave(t *testing.T) {
	for name, f := range map[string]fault{"down": down, "hanging": hanging, "reply lost": replyLost} {
		bubble(t, "is tried again when "+name, func(t *testing.T) {
			s := newService(t, idempotency.Config{}, created)
			s.store.fail(f, "Save")
			time.AfterFunc(3*time.Second, s.store.mend)
			wantFresh(t, s.post(), 201, "$5")
			wantReplay(t, s.post(), 201, "$5")
		})
	}
	bubble(t, "answers truthfully and keeps the claim", func(t *testing.T) {
		s := newService(t, idempotency.Config{}, inTurn(created, tellTakeover))
		s.store.fail(down, "Save")
		wantFresh(t, s.post(), 201, "$5")
		s.wantReport(t, `saving key "k"`)
		s.store.mend()
		wantProblem(t, s.post(), 409)
		time.Sleep(30 * time.Second)
		wantFresh(t, s.post(), 200, "true")
	})
}

func TestFullMemoryRefusesAndEvictsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newService(t, idempotency.Config{Store: idempotency.NewMemoryStore(10_000)}, created)
		body := strings.Repeat("x", 1000)
		fill := func() (keys int) {
			for keys < 100 && send(s, request(fmt.Sprint(keys), body)).Code == 201 {
				keys++
			}
			return keys
		}
		keys := fill()
		equal(t, "5 to 10 keys fit", 5 <= keys && keys <= 10, true)
		wantProblem(t, s.post(), 503)
		s.wantReport(t, "full")
		for key := range keys {
			wantReplay(t, send(s, request(fmt.Sprint(key), body)), 201, body)
		}
		time.Sleep(24 * time.Hour)
		equal(t, "keys that fit after the TTL", fill(), keys)
		s.wantRuns(t, 2*keys)
	})
}

// A fakeTx saves in a store, unless it is to fail.
type fakeTx struct {
	store idempotency.Store
	err   error
	ends  string
}

func (tx *fakeTx) Commit(ctx context.Context, c idempotency.Claim, result []byte) error {
	tx.ends += "commit"
	if tx.err != nil {
		return tx.err
	}
	return tx.store.Save(ctx, c, result)
}

func (tx *fakeTx) Rollback(context.Context) error {
	tx.ends += "rollback"
	return nil
}

func TestTransaction(t *testing.T) {
	flush := func(w http.ResponseWriter, r *http.Request) {
		created(w, r)
		w.(http.Flusher).Flush()
	}
	commit := func(next http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			idempotency.Committed(r.Context())
			next(w, r)
		}
	}
	for name, test := range map[string]struct {
		handler http.HandlerFunc
		err     error
		want    string // how the transaction ends, the status, and that of a retry with its body if it runs
	}{
		"success":                       {created, nil, "commit 201 201"},
		"failure":                       {unavailable, nil, "rollback 503 200 false"},
		"failure after Committed":       {commit(unavailable), nil, "rollback 503 503"},
		"stream":                        {flush, nil, "commit 201 410"},
		"failed commit":                 {created, errDown, "commit 503 200 true"},
		"failed commit after Committed": {commit(created), errDown, "commit 503 500"},
		"failed commit of a stream":     {flush, errDown, "commit 503 200 true"},
	} {
		t.Run(name, func(t *testing.T) {
			tx := &fakeTx{store: idempotency.NewMemoryStore(1 << 20), err: test.err}
			s := newService(t, idempotency.Config{Store: tx.store}, inTurn(func(w http.ResponseWriter, r *http.Request) {
				joined, err := idempotency.Join(r.Context(), tx)
				equal(t, "joined", joined && err == nil, true)
				joined, err = idempotency.Join(r.Context(), tx)
				equal(t, "a second is refused", !joined && err != nil, true)
				w.Header().Set("Location", "/charges/1")
				test.handler(w, r)
			}, tellTakeover))
			first, retry := s.post(), s.post()
			got := fmt.Sprint(tx.ends, " ", first.Code, " ", retry.Code)
			if retry.Code == 200 {
				got += " " + retry.Body.String()
			}
			equal(t, "outcome", got, test.want)
			equal(t, "has the handler's header", first.Header().Get("Location") != "", test.err == nil)
		})
	}
}

func TestJoinOutsideALiveRun(t *testing.T) {
	join := func(ctx context.Context) string { return fmt.Sprint(idempotency.Join(ctx, &fakeTx{})) }
	equal(t, "with no run", join(t.Context()), "false <nil>")

	var stray context.Context
	newService(t, idempotency.Config{}, func(w http.ResponseWriter, r *http.Request) {
		stray = r.Context()
		unavailable(w, r)
	}).post()
	equal(t, "after a release", join(stray), "false idempotency: the run is over")

	newService(t, idempotency.Config{}, func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		equal(t, "in a stream", join(r.Context()), "false <nil>")
	}).post()
}
