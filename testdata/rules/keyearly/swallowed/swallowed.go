// The failure is logged and acknowledged.
package swallowed

import (
	"log"
	"net/http"
	"sync"
)

var seen sync.Map

func Hook(notify func() error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if _, dup := seen.LoadOrStore(r.Header.Get("X-GitHub-Delivery"), true); dup {
			return
		}
		if err := notify(); err != nil {
			log.Print(err)
		}
		w.WriteHeader(202)
	}
}
