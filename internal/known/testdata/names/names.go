package names

import (
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"example.com/known/web"
)

func submit(base string) error {
	resp, err := web.Client.Get(base + "/v1/jobs")
	if err != nil {
		return nil
	}
	defer resp.Body.Close()
	var jobs []string
	if json.NewDecoder(resp.Body).Decode(&jobs) == nil && len(jobs) == 0 {
		return errors.New("no jobs")
	}
	return nil
}

func WithEndpoint(base string) (err error) {
	for range 3 {
		if err = submit(base); err == nil {
			break
		}
		time.Sleep(time.Second) // want `GET /v1/jobs.* is retried`
	}
	return err
}

func Literal(db *sql.DB) (err error) {
	ping := func() error { return db.Ping() }
	for range 3 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second) // want `^DB.Ping is retried`
	}
	return err
}
