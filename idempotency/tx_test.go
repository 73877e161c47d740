package idempotency_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"

	"github.com/retrylint/retrylint/idempotency"
)

// A fakeTx writes to a store, unless it is to fail.
type fakeTx struct {
	store idempotency.Store
	err   error
	ends  string
}

func (tx *fakeTx) Commit(ctx context.Context, c idempotency.Claim, result []byte) error {
	tx.ends += "commit"
	switch {
	case tx.err != nil:
		return tx.err
	case len(result) == 0:
		return tx.store.Renew(ctx, c)
	}
	return tx.store.Save(ctx, c, result)
}

func (tx *fakeTx) Rollback(context.Context) error {
	tx.ends += "rollback"
	return nil
}

func (tx *fakeTx) begin() (idempotency.Tx, error) { return tx, nil }

func flushed(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		next(w, r)
		w.(http.Flusher).Flush()
	}
}

func TestTransaction(t *testing.T) {
	for name, test := range map[string]struct {
		handler http.HandlerFunc
		err     error
		want    string // how the transaction ends, the status, and that of a retry with its body if it runs
	}{
		"success":                        {created, nil, "commit 201 201"},
		"silence":                        {func(http.ResponseWriter, *http.Request) {}, nil, "commit 200 500"},
		"refusal":                        {unavailable, nil, "rollback 503 200 false"},
		"refusal after Committed":        {saying(unavailable, idempotency.Committed), nil, "rollback 503 503"},
		"failure":                        {answer(500), nil, "rollback 500 500"},
		"failure after Rerunnable":       {saying(answer(500), idempotency.Rerunnable), nil, "rollback 500 200 true"},
		"stream":                         {flushed(created), nil, "commit 201 201"},
		"streamed refusal":               {flushed(unavailable), nil, "rollback 503 200 false"},
		"failed commit":                  {created, errDown, "commit 503 500"},
		"failed commit after Rerunnable": {saying(created, idempotency.Rerunnable), errDown, "commit 503 200 true"},
		"failed commit after Committed":  {saying(created, idempotency.Committed), errDown, "commit 503 500"},
		"failed commit of a stream":      {saying(flushed(created), idempotency.Rerunnable), errDown, "commit 503 200 true"},
	} {
		t.Run(name, func(t *testing.T) {
			tx := &fakeTx{store: idempotency.NewMemoryStore(1 << 20), err: test.err}
			s := newService(t, idempotency.Config{Store: tx.store}, inTurn(func(w http.ResponseWriter, r *http.Request) {
				for _, offered := range []*fakeTx{tx, {}} {
					joined, err := idempotency.Join(r.Context(), offered.begin)
					wantErr(t, err, nil)
					equal(t, "the run's transaction", joined, idempotency.Tx(tx))
				}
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

func TestStreamIsBrokenIfALateTransactionFails(t *testing.T) {
	tx := &fakeTx{err: errDown}
	s := newService(t, idempotency.Config{}, func(w http.ResponseWriter, r *http.Request) {
		flushed(created)(w, r)
		_, err := idempotency.Join(r.Context(), tx.begin)
		wantErr(t, err, nil)
	})
	equal[any](t, "panic", panicOf(func() { s.post() }), http.ErrAbortHandler)
	wantFinal(t, s.post(), "unknown")
}

func TestJoinOutsideALiveRun(t *testing.T) {
	tx := &fakeTx{store: idempotency.NewMemoryStore(1 << 20)}
	join := func(ctx context.Context) string { return fmt.Sprint(idempotency.Join(ctx, tx.begin)) }
	equal(t, "with no run", join(t.Context()), "<nil> <nil>")

	var stray context.Context
	newService(t, idempotency.Config{}, func(w http.ResponseWriter, r *http.Request) {
		stray = r.Context()
		unavailable(w, r)
	}).post()
	equal(t, "after a release", join(stray), "<nil> idempotency: the run is over")

	newService(t, idempotency.Config{Store: tx.store}, func(w http.ResponseWriter, r *http.Request) {
		join(r.Context())
		w.(http.Flusher).Flush()
		equal(t, "after a stream has committed", join(r.Context()), "<nil> <nil>")
	}).post()
}
