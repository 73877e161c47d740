// The id of a webhook in a query names a subscription, and no delivery.
package subscription

import (
	"net/http"
	"sync"
	"time"
)

type Server struct {
	mu         sync.Mutex
	subscribed map[string]bool
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	id := r.URL.Query().Get("webhook_id")
	s.mu.Lock()
	ok := s.subscribed[id]
	s.mu.Unlock()
	if ok {
		return
	}
	q, _ := http.NewRequest("PUT", "https://hub.example/hooks/refresh", nil)
	resp, err := client.Do(q)
	if err != nil {
		http.Error(w, "failed", 502)
		return
	}
	resp.Body.Close()
	s.mu.Lock()
	s.subscribed[id] = true
	s.mu.Unlock()
}

var client = &http.Client{Timeout: 5 * time.Second}
