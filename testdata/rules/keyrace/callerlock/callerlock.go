// The caller holds a lock throughout.
package callerlock

import (
	"net/http"
	"sync"
)

type Ledger struct {
	mu   sync.Mutex
	done map[string]bool
	Post func() error
}

func (l *Ledger) apply(r *http.Request) error {
	key := r.Header.Get("Idempotency-Key")
	if l.done[key] {
		return nil
	}
	if err := l.Post(); err != nil {
		return err
	}
	l.done[key] = true
	return nil
}

func (l *Ledger) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	l.mu.Lock()
	err := l.apply(r)
	l.mu.Unlock()
	if err != nil {
		w.WriteHeader(500)
	}
}
