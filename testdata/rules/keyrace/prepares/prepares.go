// What comes before the unique insert only prepares the work.
package prepares

import (
	"database/sql"
	"net/http"
)

func scanOrder(row *sql.Row) (id string, err error) {
	if err = row.Scan(&id); err == sql.ErrNoRows {
		return "", nil
	}
	return id, err
}

func H(db *sql.DB, quote, pay func() error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("Idempotency-Key")
		if id, err := scanOrder(db.QueryRow("SELECT id FROM orders WHERE key = $1", key)); err != nil || id != "" {
			return
		}
		if quote() != nil {
			w.WriteHeader(502)
			return
		}
		if _, err := db.ExecContext(r.Context(), "INSERT INTO orders (key) VALUES ($1)", key); err != nil {
			w.WriteHeader(409)
			return
		}
		if pay() != nil {
			db.Exec("DELETE FROM orders WHERE key = $1", key)
			w.WriteHeader(502)
		}
	}
}
