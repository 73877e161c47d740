// A locker out of sight receives the key.
package unseenlock

import (
	"context"
	"net/http"
	"sync"
)

type Locker interface {
	Obtain(ctx context.Context, name string) (func(), error)
}

var done sync.Map

func Wrap(locker Locker, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("Idempotency-Key")
		if _, ok := done.Load(key); ok {
			return
		}
		release, err := locker.Obtain(r.Context(), "lock/"+key)
		if err != nil {
			w.WriteHeader(409)
			return
		}
		defer release()
		next.ServeHTTP(w, r)
		done.Store(key, true)
	})
}
