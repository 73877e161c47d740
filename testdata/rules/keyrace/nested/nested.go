// Each caller has a map within the map.
package nested

import (
	"net/http"
	"sync"
)

type M struct {
	next http.Handler
	mu   sync.Mutex
	done map[string]map[string]bool
}

func (m *M) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	user, key := r.Header.Get("X-User"), r.Header.Get("Idempotency-Key")
	m.mu.Lock()
	dup := m.done[user][key] // want `is looked up`
	m.mu.Unlock()
	if dup {
		w.WriteHeader(200)
		return
	}
	m.next.ServeHTTP(w, r)
	m.mu.Lock()
	if m.done[user] == nil {
		m.done[user] = map[string]bool{}
	}
	m.done[user][key] = true
	m.mu.Unlock()
}
