// A repeat is only counted, though a request can end before its work.
package validated

import (
	"log"
	"net/http"
	"sync"
	"sync/atomic"
)

var counts sync.Map

func Count(next http.Handler, repeats *atomic.Int64) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("Idempotency-Key")
		_, again := counts.Load(key)
		if again {
			repeats.Add(1)
		}
		if r.ContentLength > 1<<20 {
			w.WriteHeader(413)
			return
		}
		next.ServeHTTP(w, r)
		if again {
			log.Print("served twice")
		}
		counts.Store(key, true)
	})
}
