// Package web has the sound parts that the fixtures share.
package web

import (
	"io"
	"math/rand/v2"
	"net/http"
	"time"
)

var Client = &http.Client{Timeout: time.Second}

// Thrice is a retry whose waits and whose end are sound.
func Thrice(do func() error) (err error) {
	for range 3 {
		if err = do(); err == nil {
			return nil
		}
		time.Sleep(rand.N(time.Second))
	}
	return err
}

// Post fails only if no reply comes.
func Post(url string, body io.Reader) error {
	resp, err := Client.Post(url, "application/json", body)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}
