// A digest of the caller and the key names the entry, and a recorder holds the response.
package hashed

import (
	"crypto/sha256"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"
)

type entry struct {
	code    int
	expires time.Time
}

type Cache struct {
	sync.RWMutex
	entries map[[32]byte]*entry
}

func NewCache() *Cache { return &Cache{entries: map[[32]byte]*entry{}} }

func keyOf(r *http.Request) ([32]byte, error) {
	raw := strings.TrimSpace(r.Header.Get("X-Idempotency-Key"))
	if raw == "" || len(raw) > 255 {
		return [32]byte{}, errors.New("bad key")
	}
	return sha256.Sum256([]byte(r.Header.Get("Authorization") + raw)), nil
}

func (c *Cache) Wrap(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		k, err := keyOf(r)
		if err != nil {
			w.WriteHeader(400)
			return
		}
		c.RLock()
		e := c.entries[k] // want `looked up`
		c.RUnlock()
		if e != nil && time.Now().Before(e.expires) {
			w.WriteHeader(e.code)
			return
		}
		rec := httptest.NewRecorder()
		next(rec, r)
		c.Lock()
		defer c.Unlock()
		c.entries[k] = &entry{rec.Code, time.Now().Add(time.Hour)}
		w.WriteHeader(rec.Code)
	}
}
