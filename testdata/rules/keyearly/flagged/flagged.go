// A row whose flag is not set lets the retry through.
package flagged

import (
	"database/sql"
	"errors"
)

func On(db *sql.DB, eventID string, pay func() error) error {
	var done bool
	err := db.QueryRow("SELECT processed FROM processed_events WHERE id = $1", eventID).Scan(&done)
	if err == nil && done {
		return nil
	}
	if errors.Is(err, sql.ErrNoRows) {
		db.Exec("INSERT INTO processed_events (id) VALUES ($1)", eventID)
	}
	if err := pay(); err != nil {
		return err
	}
	_, err = db.Exec("UPDATE processed_events SET processed = true WHERE id = $1", eventID)
	return err
}
