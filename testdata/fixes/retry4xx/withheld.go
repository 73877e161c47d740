package retry4xx

import (
	"errors"
	"net/http"
	"time"
)

// ErrRefused would no longer equal what refuse returns, if that were wrapped.
var ErrRefused = errors.New("refused")

func refuse(url string) error {
	resp, err := client.Get(url)
	if err != nil {
		return err
	}
	resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return ErrRefused
	}
	return nil
}

func Sentinel(url string) (err error) {
	for range 4 {
		if err = refuse(url); err == nil { // no fix
			return nil
		}
		time.Sleep(pause())
	}
	return err
}

func CalleeInAnotherFile(url string) (err error) {
	for range 4 {
		if err = load(url); err == nil { // no fix
			return nil
		}
		time.Sleep(pause())
	}
	return err
}
