// The lookup stops only what is done, so the retry passes the mark.
package started

import (
	"net/http"
	"sync"
)

var state sync.Map

func H(pay func() error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("Idempotency-Key")
		if s, ok := state.Load(key); ok && s == "done" {
			return
		}
		state.Store(key, "started")
		if pay() != nil {
			w.WriteHeader(500)
			return
		}
		state.Store(key, "done")
	}
}
