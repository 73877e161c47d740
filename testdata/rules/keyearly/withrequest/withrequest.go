// The mark is deleted when the request ends.
package withrequest

import (
	"context"
	"database/sql"
	"net/http"
	"sync"
)

type Server struct {
	m  sync.Map
	db *sql.DB
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	key := r.Header.Get("Idempotency-Key")
	if _, loaded := s.m.LoadOrStore(key, "p"); loaded {
		return
	}
	context.AfterFunc(r.Context(), func() { s.m.Delete(key) })
	if _, err := s.db.Exec("UPDATE accounts SET n = n + 1"); err != nil {
		http.Error(w, "failed", 500)
		return
	}
}
