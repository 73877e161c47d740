package a

import (
	"math/rand/v2"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: time.Second}

// A Logger returns what it has logged.
type Logger interface {
	Errorf(format string, args ...any) error
}

func get(log Logger, url string) error {
	resp, err := client.Get(url)
	if err != nil {
		return err
	}
	resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return log.Errorf("no good")
	}
	return nil
}

// Any bad status becomes an error, and so is retried.
func Fetch(log Logger, url string) {
	for range 3 {
		if get(log, url) == nil { // want `\(retry4xx\)`
			return
		}
		time.Sleep(rand.N(time.Second))
	}
}
