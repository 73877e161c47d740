// The shards are one store.
package shards

import (
	"hash/fnv"
	"net/http"
	"sync"
)

type shard struct {
	sync.Mutex
	m map[string]bool
}

type S struct{ shards [16]shard }

func (s *S) of(k string) *shard {
	h := fnv.New32a()
	h.Write([]byte(k))
	return &s.shards[h.Sum32()%16]
}

func (s *S) has(k string) bool {
	x := s.of(k)
	x.Lock()
	defer x.Unlock()
	return x.m[k]
}

func (s *S) add(k string) {
	x := s.of(k)
	x.Lock()
	defer x.Unlock()
	x.m[k] = true
}

func (s *S) W(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("Idempotency-Key")
		if s.has(key) { // want `is looked up`
			return
		}
		next.ServeHTTP(w, r)
		s.add(key)
	})
}
