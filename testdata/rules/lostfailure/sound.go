package lostfailure

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"time"
)

func (up *Uploader) LastAttemptReturns(u string) error {
	for n := 0; n < up.Retries; n++ {
		err := ping(u)
		if err == nil || n == up.Retries-1 {
			return err
		}
	}
	return nil
}

func OneMoreThanTheRetries(u string, retries int) error {
	attempts := retries + 1
	for n := 0; n < attempts; n++ {
		if err := ping(u); err != nil {
			if n < retries {
				continue
			}
			return err
		}
		break
	}
	return nil
}

func Scheduled(u string, delays []time.Duration) error {
	for i, d := range delays {
		err := ping(u)
		if err == nil {
			break
		}
		if i == len(delays)-1 {
			return err
		}
		time.Sleep(d)
	}
	return nil
}

func logsGivingUp(u string) error {
	for range 3 {
		if ping(u) == nil {
			return nil
		}
	}
	slog.Warn("giving up", "url", u)
	return nil
}

func logsTheLastAttempt(u string, tries int) error {
	for n := 1; n <= tries; n++ {
		err := ping(u)
		if err == nil {
			break
		}
		if n == tries {
			log.Print("giving up: ", err)
		}
	}
	return nil
}

func (up *Uploader) KeepsInAField(u string) error {
	var err error
	for range 3 {
		if err = ping(u); err == nil {
			break
		}
	}
	up.lastErr = err
	return nil
}

func (up *Uploader) CallsBack(u string) error {
	for range 3 {
		if ping(u) == nil {
			return nil
		}
	}
	if up.GaveUp != nil {
		up.GaveUp(u)
	}
	return nil
}

func (up *Uploader) SendsOnAChannel(u string) error {
	var err error
	for range 3 {
		if err = ping(u); err == nil {
			return nil
		}
	}
	select {
	case up.failed <- err:
	default:
	}
	return nil
}

func (up *Uploader) FallsBack(u string) ([]string, error) {
	for range 3 {
		if ping(u) == nil {
			return []string{u}, nil
		}
	}
	return up.cached, nil
}

func saysNotOK(u string) (ok bool, err error) {
	for range 3 {
		if ping(u) == nil {
			return true, nil
		}
	}
	return false, nil
}

func returnsTheLastResponse(req *http.Request) (resp *http.Response, err error) {
	for n := range 3 {
		if resp, err = client.Do(req); err != nil || resp.StatusCode < 500 {
			break
		}
		if n < 2 {
			resp.Body.Close()
		}
	}
	return resp, err
}

func StopsWhenCancelled(ctx context.Context, u string) error {
	for ping(u) != nil {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Second):
		}
	}
	return nil
}

var errGone = errors.New("gone")

func Tolerates(f func() error) error {
	var err error
	for range 3 {
		if err = f(); err == nil || errors.Is(err, errGone) {
			return nil
		}
	}
	return fmt.Errorf("three attempts: %w", err)
}

func checksTheCount(u string, tries int) error {
	n := 0
	for ; n < tries; n++ {
		if ping(u) == nil {
			break
		}
	}
	if n == tries {
		return errGone
	}
	return nil
}

func failsInADefer(u string) (err error) {
	ok := false
	defer func() {
		if !ok {
			err = errGone
		}
	}()
	for i := 0; i < 3 && !ok; i++ {
		ok = ping(u) == nil
	}
	return nil
}

func triesAMirror(u, mirror string) error {
	for range 3 {
		if ping(u) == nil {
			return nil
		}
	}
	return ping(mirror)
}

func optionalStep(db *sql.DB) error {
	for range 3 {
		if db.Ping() == nil {
			break
		}
		time.Sleep(time.Second)
	}
	if _, err := db.Exec("UNLOCK TABLES"); err != nil {
		return err
	}
	return nil
}
