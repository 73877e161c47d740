// A count decides, and the insert comes after work that no transaction can undo.
package counted

import (
	"bytes"
	"database/sql"
	"io"
	"log"
	"net/http"
	"time"
)

func ship(order []byte) error {
	_, err := (&http.Client{Timeout: time.Minute}).Post("https://carrier.example/parcels", "text/plain", bytes.NewReader(order))
	return err
}

func Hook(db *sql.DB) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id := r.Header.Get("X-GitHub-Delivery")
		var n int
		if err := db.QueryRow("SELECT COUNT(*) FROM deliveries WHERE id = ?", id).Scan(&n); err != nil { // want `looked up`
			w.WriteHeader(500)
			return
		}
		if n > 0 {
			return
		}
		body, _ := io.ReadAll(r.Body)
		if ship(body) != nil {
			w.WriteHeader(500)
			return
		}
		if _, err := db.Exec("INSERT INTO deliveries (id) VALUES (?)", id); err != nil {
			log.Print(err)
		}
	}
}
