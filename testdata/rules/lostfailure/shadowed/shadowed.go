// The attempt's error hides the one that is returned.
package shadowed

import "database/sql"

func Ping(db *sql.DB) (err error) {
	for range 3 {
		if err := db.Ping(); err == nil {
			return nil
		}
	}
	return err // want `a nil error is returned when the attempts run out`
}
