// The query finds only the rows that are done.
package querydone

import (
	"database/sql"
	"net/http"
)

func H(db *sql.DB, pay func() error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("Webhook-Id")
		var one int
		if db.QueryRow("SELECT 1 FROM inbox WHERE id = $1 AND state = 'done'", key).Scan(&one) == nil {
			return
		}
		db.Exec("INSERT INTO inbox VALUES ($1, 'new') ON CONFLICT DO NOTHING", key)
		if pay() != nil {
			w.WriteHeader(500)
			return
		}
		db.Exec("UPDATE inbox SET state = 'done' WHERE id = $1", key)
	}
}
