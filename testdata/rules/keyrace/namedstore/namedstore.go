// The store's own field is named for idempotency, and the header's name is a setting.
package namedstore

import (
	"io"
	"net/http"
	"sync"
)

type table struct {
	mu   sync.Mutex
	rows map[[2]string]bool
}

func (t *table) has(k [2]string) bool { t.mu.Lock(); defer t.mu.Unlock(); return t.rows[k] }

func (t *table) add(k [2]string) { t.mu.Lock(); defer t.mu.Unlock(); t.rows[k] = true }

type Server struct {
	IdempotencyHeader string
	Build             func(io.Reader) error
	idempotency       *table
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	k := [2]string{r.URL.Path, r.Header.Get(s.IdempotencyHeader)}
	if s.idempotency.has(k) { // want `looked up`
		return
	}
	if s.Build(r.Body) == nil {
		s.idempotency.add(k)
	}
}
