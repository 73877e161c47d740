// The second lookup shares a lock with the write, but comes after the work.
package latecheck

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
)

var (
	mu     sync.Mutex
	orders = map[string]int{}
	lastID int
)

func create(body io.Reader) (int, error) {
	if body == nil {
		return 0, errors.New("empty")
	}
	lastID++
	return lastID, nil
}

func Order(w http.ResponseWriter, r *http.Request) {
	key := r.Header["Idempotency-Key"][0]
	mu.Lock()
	id, ok := orders[key] // want `looked up`
	mu.Unlock()
	if !ok {
		var err error
		if id, err = create(r.Body); err != nil {
			w.WriteHeader(500)
			return
		}
		mu.Lock()
		if _, ok := orders[key]; !ok {
			orders[key] = id
		}
		mu.Unlock()
	}
	fmt.Fprint(w, id)
}
