// Another middleware lets one request through at a time.
package outerlock

import (
	"net/http"
	"sync"
)

func serial(next http.Handler) http.Handler {
	var mu sync.Mutex
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		next.ServeHTTP(w, r)
	})
}

func once(next http.Handler) http.Handler {
	done := map[string]bool{}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("Idempotency-Key")
		if done[key] {
			return
		}
		next.ServeHTTP(w, r)
		done[key] = true
	})
}

func Routes(mux *http.ServeMux, app http.Handler) { mux.Handle("/", serial(once(app))) }
