package nokey

import "database/sql"

// An insert that was applied shows in the next attempt's read.
func insertsIfAbsent(db *sql.DB, ref string) {
	for range 3 {
		var state string
		db.QueryRow("SELECT state FROM orders WHERE ref = $1", ref).Scan(&state)
		if state != "" {
			return
		}
		if _, err := db.Exec("INSERT INTO orders (ref, state) VALUES ($1, 'new')", ref); err == nil {
			return
		}
		pause()
	}
}

func insertsAfterReadingAnotherTable(db *sql.DB, ref string) {
	for range 3 {
		var ban string
		db.QueryRow("SELECT reason FROM bans WHERE ref = $1", ref).Scan(&ban)
		if ban != "" {
			return
		}
		if _, err := db.Exec("INSERT INTO orders (ref, state) VALUES ($1, 'new')", ref); err == nil { // want "no idempotency key"
			return
		}
		pause()
	}
}

func insertsWhateverItReads(db *sql.DB, ref string) {
	for range 3 {
		var last int
		db.QueryRow("SELECT max(position) FROM orders").Scan(&last)
		if _, err := db.Exec("INSERT INTO orders (ref, position) VALUES ($1, $2)", ref, last+1); err == nil { // want "no idempotency key"
			return
		}
		pause()
	}
}
