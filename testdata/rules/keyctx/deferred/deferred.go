// The record is saved by a deferred function, through a prepared statement.
package deferred

import (
	"database/sql"
	"net/http"
)

type Keys struct{ claim, finish *sql.Stmt }

func Open(db *sql.DB) (*Keys, error) {
	claim, err := db.Prepare("INSERT INTO idempotency_keys (key) VALUES ($1)")
	if err != nil {
		return nil, err
	}
	finish, err := db.Prepare("UPDATE idempotency_keys SET done = true WHERE key = $1")
	if err != nil {
		return nil, err
	}
	return &Keys{claim, finish}, nil
}

func (k *Keys) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, key := r.Context(), r.Header.Get("Idempotency-Key")
		if _, err := k.claim.ExecContext(ctx, key); err != nil {
			w.WriteHeader(409)
			return
		}
		defer func() {
			_, _ = k.finish.ExecContext(ctx, key) // want `request's context`
		}()
		next.ServeHTTP(w, r)
	})
}
