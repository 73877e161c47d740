package idempotency_test

import (
	"context"
	"fmt"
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
	bubble(t, "answers truthfully and saves later", func(t *testing.T) {
		s := newService(t, idempotency.Config{}, inTurn(created, tellTakeover))
		s.store.fail(down, "Save")
		wantFresh(t, s.post(), 201, "$5")
		s.wantReport(t, `saving key "k"`)
		wantProblem(t, s.post(), 409)
		s.store.mend()
		time.Sleep(30 * time.Second)
		wantReplay(t, s.post(), 201, "$5")
	})
	bubble(t, "never runs again if the outage lasts", func(t *testing.T) {
		s := newService(t, idempotency.Config{}, created)
		s.store.fail(down, "Save")
		s.post()
		time.Sleep(time.Hour)
		s.store.mend()
		wantFinal(t, s.post(), "unknown")
		s.wantRuns(t, 1)
	})
}

func TestClaimWhoseReplyWasLostIsWithdrawnAfterTheOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newService(t, idempotency.Config{}, tellTakeover)
		s.store.fail(replyLost, "Claim")
		s.store.fail(down, "Release")
		wantProblem(t, s.post(), 503)
		time.Sleep(20 * time.Second)
		s.store.mend()
		time.Sleep(2 * time.Minute)
		wantFresh(t, s.post(), 200, "false")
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
