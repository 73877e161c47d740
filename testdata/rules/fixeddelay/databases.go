package fixeddelay

import (
	"database/sql"
	"time"
)

func awaitsLocalDatabase(password string) {
	db, _ := sql.Open("postgres", "postgres://dev:"+password+"@127.0.0.1:5432/app")
	for i := 0; i < 5 && db.Ping() != nil; i++ {
		time.Sleep(time.Second)
	}
}

func clearsLocalTable() {
	db, _ := sql.Open("mysql", "dev@tcp(localhost:3306)/app")
	for range 5 {
		if _, err := db.Exec("DELETE FROM jobs"); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
}

func awaitsRemoteDatabase() {
	db, _ := sql.Open("postgres", "host=db.example.com dbname=app")
	for i := 0; i < 5 && db.Ping() != nil; i++ {
		time.Sleep(time.Second) // want "no jitter"
	}
}
