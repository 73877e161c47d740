// A row is locked before the lookup, until the transaction ends.
package rowlock

import (
	"database/sql"
	"net/http"
)

func Handler(db *sql.DB) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("Idempotency-Key")
		tx, err := db.BeginTx(r.Context(), nil)
		if err != nil {
			http.Error(w, "failed", 500)
			return
		}
		defer tx.Rollback()
		var n int
		if err := tx.QueryRow("SELECT n FROM accounts WHERE id = $1 FOR UPDATE", r.PathValue("id")).Scan(&n); err != nil {
			http.Error(w, "failed", 500)
			return
		}
		if err := tx.QueryRow("SELECT 1 FROM idem WHERE k = $1", key).Scan(&n); err == nil {
			return
		}
		if _, err := tx.Exec("UPDATE accounts SET n = n + 1"); err != nil {
			http.Error(w, "failed", 500)
			return
		}
		if _, err := tx.Exec("INSERT INTO idem (k) VALUES ($1) ON CONFLICT DO NOTHING", key); err != nil {
			http.Error(w, "failed", 500)
			return
		}
		tx.Commit()
	}
}
