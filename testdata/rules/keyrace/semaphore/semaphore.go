// A channel of one place is the lock.
package semaphore

import (
	"net/http"
)

func Wrap(next http.Handler) http.Handler {
	turn, done := make(chan struct{}, 1), map[string]bool{}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case turn <- struct{}{}:
		case <-r.Context().Done():
			return
		}
		defer func() { <-turn }()
		key := r.Header.Get("Idempotency-Key")
		if done[key] {
			return
		}
		next.ServeHTTP(w, r)
		done[key] = true
	})
}
