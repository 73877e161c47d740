// Package handlers has one function for each thing that the experiment must see.
package handlers

import (
	"database/sql"
	"net/http"
	"sync"
	"time"
)

type Server struct {
	db     *sql.DB
	mu     sync.Mutex
	keys   map[string]bool
	claims sync.Map
	charge func() error
}

type Event struct{ ID string }

const header = "Idempotency-Key"

func (s *Server) Apart(w http.ResponseWriter, r *http.Request) {
	key := r.Header.Get(header)
	if s.keys[key] {
		return
	}
	if s.charge() != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	s.keys[key] = true
}

func (s *Server) Locked(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := r.Header.Get(header)
	if !s.keys[key] && s.charge() == nil {
		s.keys[key] = true
	}
}

func (s *Server) Releases(w http.ResponseWriter, r *http.Request) {
	key := r.Header.Get(header)
	if _, taken := s.claims.LoadOrStore(key, true); taken {
		return
	}
	if s.charge() != nil {
		s.claims.Delete(key)
		w.WriteHeader(http.StatusBadGateway)
	}
}

func (s *Server) Expires(w http.ResponseWriter, r *http.Request) {
	key := r.Header.Get(header)
	if _, taken := s.claims.LoadOrStore(key, true); taken {
		return
	}
	time.AfterFunc(time.Hour, func() { s.claims.Delete(key) })
	s.charge()
}

func (s *Server) Table(w http.ResponseWriter, r *http.Request) {
	key, n := r.Header.Get(header), 0
	if s.db.QueryRow("SELECT 1 FROM requests WHERE key = $1", key).Scan(&n) == nil {
		return
	}
	if s.charge() == nil {
		s.db.ExecContext(r.Context(), "INSERT INTO requests (key) VALUES ($1)", key)
	}
}

func (s *Server) OnlyLooks(w http.ResponseWriter, r *http.Request) {
	if s.keys[r.Header.Get(header)] {
		w.Header().Set("Seen", "true")
	}
	s.charge()
}

func (s *Server) Consume(events <-chan Event) {
	processed := map[string]bool{}
	for e := range events {
		if !processed[e.ID] && s.charge() == nil {
			processed[e.ID] = true
		}
	}
}

func (s *Server) Index(events <-chan Event) {
	names := map[string]bool{}
	for e := range events {
		if !names[e.ID] && s.charge() == nil {
			names[e.ID] = true
		}
	}
}
