package a

import (
	"errors"
	"math/rand/v2"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: time.Second}

// A server that is still starting may answer 404.
func AwaitStart(base string) error {
	for range 10 {
		resp, err := client.Get(base + "/healthz")
		if err == nil {
			resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				return nil
			}
		}
		time.Sleep(rand.N(time.Second))
	}
	return errors.New("the server is down")
}
