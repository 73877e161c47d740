// The name of the header is a setting.
package setting

import (
	"net/http"
	"sync"
)

type Config struct{ Header string }

func W(cfg Config, next http.Handler) http.Handler {
	if cfg.Header == "" {
		cfg.Header = "Idempotency-Key"
	}
	var done sync.Map
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get(cfg.Header)
		if _, ok := done.Load(key); ok { // want `is looked up`
			return
		}
		next.ServeHTTP(w, r)
		done.Store(key, true)
	})
}
