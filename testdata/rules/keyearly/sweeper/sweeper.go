// A goroutine forgets old keys, whatever came of them.
package sweeper

import (
	"io"
	"net/http"
	"os"
	"sync"
	"time"
)

type Set struct {
	mu sync.Mutex
	at map[string]time.Time
}

func NewSet() *Set {
	s := &Set{at: map[string]time.Time{}}
	go func() {
		for range time.Tick(time.Minute) {
			s.mu.Lock()
			for k, t := range s.at {
				if time.Since(t) > 24*time.Hour {
					delete(s.at, k)
				}
			}
			s.mu.Unlock()
		}
	}()
	return s
}

func (s *Set) CheckAndMark(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, dup := s.at[id]
	s.at[id] = time.Now()
	return dup
}

func store(body []byte) error { return os.WriteFile("inbox", body, 0o600) }

func Routes(mux *http.ServeMux) {
	set := NewSet()
	mux.HandleFunc("POST /hook", func(w http.ResponseWriter, r *http.Request) {
		if set.CheckAndMark(r.Header.Get("X-GitHub-Delivery")) { // want `stays marked`
			return
		}
		body, err := io.ReadAll(r.Body)
		if err != nil {
			http.Error(w, "bad", http.StatusBadRequest)
			return
		}
		if err := store(body); err != nil {
			http.Error(w, "later", http.StatusServiceUnavailable)
		}
	})
}
