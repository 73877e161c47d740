// The outcome is written into the record that the map already holds.
package inplace

import (
	"net/http"
	"sync"
)

type call struct {
	done   chan struct{}
	status int
}

type Guard struct {
	mu    sync.Mutex
	calls map[string]*call
	Work  func() error
}

func (g *Guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	key := r.Header.Get("Idempotency-Key")
	g.mu.Lock()
	if c, ok := g.calls[key]; ok {
		g.mu.Unlock()
		<-c.done
		w.WriteHeader(c.status)
		return
	}
	c := &call{done: make(chan struct{})}
	g.calls[key] = c
	g.mu.Unlock()
	defer close(c.done)
	c.status = 200
	if g.Work() != nil {
		c.status = 500
	}
	w.WriteHeader(c.status)
}
