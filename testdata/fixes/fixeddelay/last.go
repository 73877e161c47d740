package fixeddelay

import (
	"context"
	"errors"
	"net/http"
	"time"
)

// Countdown has a wait of its own for one status.
func Countdown(url string) error {
	for left := 4; left > 0; left-- {
		resp, err := client.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusBadGateway {
			time.Sleep(pause())
		} else if resp.StatusCode < 500 {
			return nil
		}
	}
	return errors.New("no luck")
}

func RangeOverInt(url string) (err error) {
	for range 4 {
		if err = touch(url); err == nil {
			break
		}
	}
	return err
}

// Hurried has no time for a wait.
func Hurried(url string) (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 300*time.Millisecond)
	defer cancel()
	for range 2 { // no fix
		if err = ping(ctx, url); err == nil {
			break
		}
	}
	return err
}

// NearItsDeadline might have no second attempt after a longer wait.
func NearItsDeadline(url string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 12*time.Second)
	defer cancel()
	for ping(ctx, url) != nil {
		select { // no fix
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(10 * time.Second):
		}
	}
	return nil
}
