// Each key has a mutex, which a table hands out.
package keyedlock

import (
	"net/http"
	"sync"
)

type locks struct {
	mu    sync.Mutex
	byKey map[string]*sync.Mutex
}

func (l *locks) of(key string) *sync.Mutex {
	l.mu.Lock()
	defer l.mu.Unlock()
	m, ok := l.byKey[key]
	if !ok {
		m = new(sync.Mutex)
		l.byKey[key] = m
	}
	return m
}

func Wrap(next http.Handler) http.Handler {
	table := &locks{byKey: map[string]*sync.Mutex{}}
	var done sync.Map
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("Idempotency-Key")
		m := table.of(key)
		m.Lock()
		defer m.Unlock()
		if _, ok := done.Load(key); ok {
			return
		}
		next.ServeHTTP(w, r)
		done.Store(key, true)
	})
}
