// A timer deletes the mark after half a minute.
package timer

import (
	"net/http"
	"sync"
	"time"
)

func Wrap(next http.Handler) http.Handler {
	var keys sync.Map
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("Idempotency-Key")
		if _, dup := keys.LoadOrStore(key, true); dup {
			w.WriteHeader(409)
			return
		}
		time.AfterFunc(30*time.Second, func() { keys.Delete(key) })
		next.ServeHTTP(w, r)
	})
}
