// The arithmetic is in a helper.
package doubled

import (
	"database/sql"
	"time"
)

func delay(attempt int) time.Duration {
	return min(time.Second<<attempt, time.Minute) // want `overflows before its ceiling applies`
}

func Await(db *sql.DB) {
	for attempt := 0; db.Ping() != nil; attempt++ {
		time.Sleep(delay(attempt))
	}
}
