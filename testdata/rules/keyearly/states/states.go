// Each state that the code writes stops a duplicate.
package states

import (
	"net/http"
	"sync"
)

type state int

const (
	running state = iota + 1
	finished
)

type rec struct {
	s    state
	hash string
}

type G struct {
	mu sync.Mutex
	m  map[string]*rec
}

func (g *G) begin(k, hash string) int {
	g.mu.Lock()
	defer g.mu.Unlock()
	if e := g.m[k]; e != nil {
		if e.hash != hash {
			return 422
		}
		switch e.s {
		case running:
			return 409
		case finished:
			return 200
		}
	}
	g.m[k] = &rec{running, hash}
	return 0
}

func (g *G) H(pay func() error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("Idempotency-Key")
		if s := g.begin(key, r.URL.Path); s != 0 { // want `is marked`
			w.WriteHeader(s)
			return
		}
		if pay() != nil {
			w.WriteHeader(500)
			return
		}
		g.mu.Lock()
		g.m[key].s = finished
		g.mu.Unlock()
	}
}
