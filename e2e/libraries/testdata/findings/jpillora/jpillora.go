package jpillora

import (
	"time"

	"github.com/jpillora/backoff"

	"example.com/libraries/api"
)

func jittered(url string) (err error) {
	b := &backoff.Backoff{Min: time.Second, Max: time.Minute, Jitter: true}
	for range 5 {
		if err = api.Fetch(url); err == nil {
			break
		}
		time.Sleep(b.Duration())
	}
	return err
}

func plain(url string) {
	b := &backoff.Backoff{Max: time.Minute}
	for api.Fetch(url) != nil { // want unboundedloop
		time.Sleep(b.Duration()) // want fixeddelay
	}
}

func countedByThePolicy(url string) error {
	b := &backoff.Backoff{Jitter: true}
	for {
		err := api.Fetch(url)
		if err == nil || b.Attempt() >= 5 {
			return err
		}
		time.Sleep(b.Duration())
	}
}
