// The one type of the interface is in sight. It only reads, and ignores its context.
package resolved

import (
	"context"
	"errors"
	"net/http"
	"sync"
)

type Store interface {
	Get(ctx context.Context, key string) (int, error)
	Put(ctx context.Context, key string, status int) error
}

var ErrMissing = errors.New("missing")

type memory struct{ m sync.Map }

func NewMemory() Store { return &memory{} }

func (s *memory) Get(_ context.Context, key string) (int, error) {
	if v, ok := s.m.Load(key); ok {
		return v.(int), nil
	}
	return 0, ErrMissing
}

func (s *memory) Put(_ context.Context, key string, status int) error {
	s.m.Store(key, status)
	return nil
}

func Wrap(store Store, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("Idempotency-Key")
		status, err := store.Get(r.Context(), key) // want `looked up`
		if !errors.Is(err, ErrMissing) {
			w.WriteHeader(status)
			return
		}
		next.ServeHTTP(w, r)
		_ = store.Put(r.Context(), key, 200)
	})
}
