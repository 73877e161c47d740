// Whoever reads the channel may release the key.
package handedback

import (
	"net/http"
	"sync"
)

var seen sync.Map

func H(failed chan<- string, pay func() error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("Idempotency-Key")
		if _, dup := seen.LoadOrStore(key, 1); dup {
			return
		}
		if pay() != nil {
			failed <- key
			w.WriteHeader(500)
		}
	}
}
