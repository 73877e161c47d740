// The key is given back after a 5xx, which a wrapper has seen.
package bystatus

import (
	"net/http"
	"sync"
)

type spy struct {
	http.ResponseWriter
	code int
}

func (s *spy) WriteHeader(code int) {
	if s.code == 0 {
		s.code = code
	}
	s.ResponseWriter.WriteHeader(code)
}

func Wrap(next http.Handler) http.Handler {
	var keys sync.Map
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("Idempotency-Key")
		if _, dup := keys.LoadOrStore(key, true); dup {
			w.WriteHeader(409)
			return
		}
		s := &spy{ResponseWriter: w}
		defer func() {
			if p := recover(); p != nil || s.code/100 == 5 {
				keys.Delete(key)
			}
		}()
		next.ServeHTTP(s, r)
	})
}
