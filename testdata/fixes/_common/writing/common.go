package common

import (
	"errors"
	"math/rand/v2"
	"net/http"
	"time"
)

var (
	client    = &http.Client{Timeout: 5 * time.Second}
	errGaveUp = errors.New("gave up")
)

func pause() { time.Sleep(rand.N(time.Millisecond)) }

// answered reports whether the server replied.
func answered(resp *http.Response, err error) bool {
	if err != nil {
		return false
	}
	resp.Body.Close()
	return true
}

func retry(attempt func() bool) error {
	for range 3 {
		if attempt() {
			return nil
		}
		pause()
	}
	return errGaveUp
}
