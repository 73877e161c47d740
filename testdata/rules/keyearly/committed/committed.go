// The mark has a transaction of its own, which ends before the work.
package committed

import (
	"database/sql"
	"net/http"
)

func Hook(db *sql.DB, grant func() error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		tx, err := db.Begin()
		if err != nil {
			w.WriteHeader(500)
			return
		}
		defer tx.Rollback()
		var id string
		err = tx.QueryRow(`INSERT INTO hooks (id) VALUES ($1) ON CONFLICT DO NOTHING RETURNING id`, r.Header.Get("webhook-id")).Scan(&id) // want `stays marked`
		if err == sql.ErrNoRows {
			return
		}
		if err != nil || tx.Commit() != nil {
			w.WriteHeader(500)
			return
		}
		if grant() != nil {
			w.WriteHeader(500)
		}
	}
}
