// The result of LoadOrStore is dropped, so it is a plain write.
package ignoredclaim

import (
	"io"
	"log/slog"
	"net/http"
	"sync"
)

type API struct {
	keys   sync.Map
	Refund func(io.Reader) error
}

func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	key := r.Header.Get("Idempotency-Key")
	slog.Info("refund", "key", key)
	if _, dup := a.keys.Load(key); dup { // want `looked up`
		w.WriteHeader(409)
		return
	}
	a.keys.LoadOrStore(key, true)
	if err := a.Refund(r.Body); err != nil {
		defer a.keys.Delete(key)
		w.WriteHeader(500)
	}
}
