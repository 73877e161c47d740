// A declined card gives the key back, and an outage does not.
package onebranch

import (
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"sync"
	"time"
)

var ErrDeclined = errors.New("declined")

type Till struct {
	keys   sync.Map
	Charge func(io.Reader) error
}

func reply(w http.ResponseWriter, status int, text string) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]string{"message": text})
}

func (t *Till) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	key := r.Header.Get("Idempotency-Key")
	if _, dup := t.keys.LoadOrStore(key, time.Now()); dup { // want `stays marked`
		reply(w, 409, "duplicate")
		return
	}
	switch err := t.Charge(r.Body); {
	case errors.Is(err, ErrDeclined):
		t.keys.Delete(key)
		reply(w, 402, "declined")
	case err != nil:
		slog.Error("charge", "key", key, "err", err)
		reply(w, 503, "try again")
	default:
		reply(w, 201, "paid")
	}
}
