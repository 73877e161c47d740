// The mark stays only once the money has moved.
package secondstep

import (
	"net/http"
	"sync"
)

type Shop struct {
	keys          sync.Map
	Charge, Email func() error
}

func (s *Shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	key := r.Header.Get("Idempotency-Key")
	if _, dup := s.keys.LoadOrStore(key, true); dup {
		return
	}
	abandon := func() { s.keys.Delete(key) }
	if s.Charge() != nil {
		abandon()
		w.WriteHeader(500)
		return
	}
	if s.Email() != nil {
		w.WriteHeader(500)
	}
}
