// The failure is saved in the row, which another column picks.
package byid

import (
	"database/sql"
	"net/http"
)

func Pay(db *sql.DB, id string, charge func() error, w http.ResponseWriter, r *http.Request) {
	if _, err := db.Exec("INSERT INTO payments (id, key) VALUES ($1, $2)", id, r.Header.Get("Idempotency-Key")); err != nil {
		w.WriteHeader(409)
		return
	}
	if charge() != nil {
		_, _ = db.Exec("UPDATE payments SET state = 'failed' WHERE id = $1", id)
		w.WriteHeader(502)
	}
}
