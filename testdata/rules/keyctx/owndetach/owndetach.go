// A type of the program's own drops the cancellation.
package owndetach

import (
	"context"
	"database/sql"
	"net/http"
)

type detached struct{ context.Context }

func (detached) Done() <-chan struct{} { return nil }

func (detached) Err() error { return nil }

func Wrap(db *sql.DB, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("Idempotency-Key")
		if _, err := db.ExecContext(r.Context(), "INSERT INTO keys (key) VALUES (?)", key); err != nil {
			return
		}
		next.ServeHTTP(w, r)
		_, _ = db.ExecContext(detached{r.Context()}, "UPDATE keys SET done = 1 WHERE key = ?", key)
	})
}
