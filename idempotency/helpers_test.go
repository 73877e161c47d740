package idempotency_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/retrylint/retrylint/idempotency"
)

// A service is a handler behind a guard, with a store that fails on demand.
type service struct {
	http.Handler
	guard *idempotency.Guard
	store *faultyStore
	runs  atomic.Int32

	mu       sync.Mutex
	reported []error
}

func newService(t *testing.T, config idempotency.Config, handler http.HandlerFunc) *service {
	t.Helper()
	if config.Store == nil {
		config.Store = idempotency.NewMemoryStore(8 << 20)
	}
	config.Service = cmp.Or(config.Service, "shop")
	s := &service{store: &faultyStore{Store: config.Store}}
	config.Store = s.store
	config.OnError = func(_ context.Context, err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.reported = append(s.reported, err)
	}
	var err error
	if s.guard, err = idempotency.New(config); err != nil {
		t.Fatal(err)
	}
	s.Handler = s.guard.Middleware(caller)(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.runs.Add(1)
		handler(w, r)
	}))
	return s
}

func caller(r *http.Request) string { return r.Header.Get("Caller") }

// created answers with the request's body.
func created(w http.ResponseWriter, r *http.Request) {
	w.WriteHeader(http.StatusCreated)
	_, _ = io.Copy(w, r.Body)
}

// tellTakeover answers with whether it took over.
func tellTakeover(w http.ResponseWriter, r *http.Request) {
	_, _ = fmt.Fprint(w, idempotency.TookOver(r.Context()))
}

// answer writes a status and no more.
func answer(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
}

// saying makes declarations, such as idempotency.Committed, and then acts as next.
func saying(next http.HandlerFunc, declarations ...func(context.Context)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for _, declare := range declarations {
			declare(r.Context())
		}
		next(w, r)
	}
}

// inTurn serves each run with the next handler. The last repeats.
func inTurn(handlers ...http.HandlerFunc) http.HandlerFunc {
	var turn atomic.Int32
	return func(w http.ResponseWriter, r *http.Request) {
		handlers[min(int(turn.Add(1)), len(handlers))-1](w, r)
	}
}

func request(key, body string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "/charges", strings.NewReader(body))
	r.Header.Set("Idempotency-Key", key)
	r.Header.Set("Caller", "ann")
	return r
}

func send(h http.Handler, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

// post sends the one request that most tests need.
func (s *service) post() *httptest.ResponseRecorder { return send(s, request("k", "$5")) }

// begin posts in the background, and returns when all in the bubble are blocked.
func (s *service) begin() <-chan *httptest.ResponseRecorder {
	done := make(chan *httptest.ResponseRecorder, 1)
	go func() { done <- s.post() }()
	synctest.Wait()
	return done
}

func (s *service) wantRuns(t *testing.T, want int) {
	t.Helper()
	equal(t, "runs", int(s.runs.Load()), want)
}

func (s *service) wantReport(t *testing.T, text string) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.ContainsFunc(s.reported, func(err error) bool { return strings.Contains(err.Error(), text) }) {
		t.Errorf("OnError heard %q, and nothing of %q", s.reported, text)
	}
}

// unknowns returns what OnError has heard of unknown outcomes.
func (s *service) unknowns() (all []*idempotency.UnknownError) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, err := range s.reported {
		if unknown := new(idempotency.UnknownError); errors.As(err, &unknown) {
			all = append(all, unknown)
		}
	}
	return all
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func wantErr(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got the error %v, want %v", got, want)
	}
}

func wantFresh(t *testing.T, w *httptest.ResponseRecorder, status int, body string) {
	t.Helper()
	equal(t, "response", summary(w), fmt.Sprintf("%d %q replay=", status, body))
}

func wantReplay(t *testing.T, w *httptest.ResponseRecorder, status int, body string) {
	t.Helper()
	equal(t, "response", summary(w), fmt.Sprintf("%d %q replay=true", status, body))
}

func summary(w *httptest.ResponseRecorder) string {
	return fmt.Sprintf("%d %q replay=%s", w.Code, w.Body, w.Header().Get("Idempotency-Replay"))
}

func wantProblem(t *testing.T, w *httptest.ResponseRecorder, status int) {
	t.Helper()
	var problem struct {
		Status        int
		Title, Detail string
	}
	if err := json.Unmarshal(w.Body.Bytes(), &problem); err != nil || problem.Status != status || problem.Title == "" || problem.Detail == "" {
		t.Errorf("got %.200s, want a problem with the status %d", summary(w), status)
	}
	equal(t, "status", w.Code, status)
	equal(t, "Content-Type", w.Header().Get("Content-Type"), "application/problem+json")
	equal(t, "has Retry-After", w.Header().Get("Retry-After") != "", status == 409 || status == 503)
}

// wantFinal checks for the 500 that ends a key, and for what it says became of the work.
func wantFinal(t *testing.T, w *httptest.ResponseRecorder, outcome string) {
	t.Helper()
	wantProblem(t, w, http.StatusInternalServerError)
	equal(t, "X-Should-Retry", w.Header().Get("X-Should-Retry"), "false")
	equal(t, "has the outcome "+outcome, strings.Contains(w.Body.String(), `"outcome":"`+outcome+`"`), true)
}

var errDown = errors.New("the store is down")

// A fault stands in for one call to a store, which it may make.
type fault func(ctx context.Context, call func() error) error

func down(context.Context, func() error) error { return errDown }

func hanging(ctx context.Context, _ func() error) error {
	<-ctx.Done()
	return ctx.Err()
}

func replyLost(_ context.Context, call func() error) error { return errors.Join(call(), errDown) }

// A faultyStore also fails a call whose context has ended, as real stores do.
type faultyStore struct {
	idempotency.Store
	faults sync.Map // by the name of the method
}

func (s *faultyStore) fail(f fault, methods ...string) {
	for _, method := range methods {
		s.faults.Store(method, f)
	}
}

func (s *faultyStore) mend() { s.faults.Clear() }

func (s *faultyStore) call(ctx context.Context, method string, call func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if f, ok := s.faults.Load(method); ok {
		return f.(fault)(ctx, call)
	}
	return call()
}

func (s *faultyStore) Claim(ctx context.Context, c idempotency.Claim) (record idempotency.Record, err error) {
	err = s.call(ctx, "Claim", func() error {
		record, err = s.Store.Claim(ctx, c)
		return err
	})
	return record, err
}

func (s *faultyStore) Renew(ctx context.Context, c idempotency.Claim) error {
	return s.call(ctx, "Renew", func() error { return s.Store.Renew(ctx, c) })
}

func (s *faultyStore) Save(ctx context.Context, c idempotency.Claim, result []byte) error {
	return s.call(ctx, "Save", func() error { return s.Store.Save(ctx, c, result) })
}

func (s *faultyStore) Release(ctx context.Context, c idempotency.Claim) error {
	return s.call(ctx, "Release", func() error { return s.Store.Release(ctx, c) })
}

// bubble runs a subtest on a fake clock.
func bubble(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

// panicOf returns what f panics with.
func panicOf(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}
