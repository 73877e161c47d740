// The work sends the key on in a header.
package forwarded

import (
	"net/http"
	"sync"
)

var done sync.Map

func Proxy(w http.ResponseWriter, r *http.Request) {
	key := r.Header.Get("Idempotency-Key")
	if _, ok := done.Load(key); ok {
		return
	}
	req, err := http.NewRequestWithContext(r.Context(), "POST", "https://bank.example/charges", r.Body)
	if err != nil {
		return
	}
	req.Header.Set("Idempotency-Key", key)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		w.WriteHeader(502)
		return
	}
	resp.Body.Close()
	done.Store(key, true)
}
