// Code out of sight is told the key after the failure.
package compensated

import (
	"net/http"
	"sync"
)

type Janitor interface{ Failed(key string) }

func Hook(j Janitor, work func() error) http.HandlerFunc {
	var keys sync.Map
	return func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("Idempotency-Key")
		if _, dup := keys.LoadOrStore(key, true); dup {
			return
		}
		if work() != nil {
			j.Failed(key)
			w.WriteHeader(500)
		}
	}
}
