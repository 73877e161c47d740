// A timeout on the request's context does not detach it.
package child

import (
	"context"
	"log"
	"net/http"
	"time"
)

type Records interface {
	Begin(ctx context.Context, key string) (bool, error)
	Finish(ctx context.Context, key string, body []byte) error
}

type Server struct {
	Records Records
	Book    func(ctx context.Context) ([]byte, error)
}

func (s *Server) remember(ctx context.Context, key string, body []byte) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if err := s.Records.Finish(ctx, key, body); err != nil {
		log.Print(err)
	}
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	key := r.Header.Get("Idempotency-Key")
	if ok, err := s.Records.Begin(r.Context(), key); err != nil || !ok {
		w.WriteHeader(409)
		return
	}
	body, err := s.Book(r.Context())
	if err != nil {
		w.WriteHeader(500)
		return
	}
	s.remember(r.Context(), key, body) // want `request's context`
}
