// A mark counts for ten seconds.
package debounce

import (
	"net/http"
	"sync"
	"time"
)

var (
	mu   sync.Mutex
	last = map[string]time.Time{}
)

func recent(key string) bool {
	mu.Lock()
	defer mu.Unlock()
	if at, ok := last[key]; ok && time.Since(at) < 10*time.Second {
		return true
	}
	last[key] = time.Now()
	return false
}

func Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if recent(r.Header.Get("Idempotency-Key")) {
			w.WriteHeader(429)
			return
		}
		next.ServeHTTP(w, r)
	})
}
