// Package stock retries by itself.
package stock

import (
	"math/rand/v2"
	"net/http"
	"time"
)

func Level(c *http.Client, u string) (err error) {
	for range 4 {
		if _, err = c.Get(u); err == nil {
			break
		}
		time.Sleep(rand.N(time.Second))
	}
	return err
}

type Transport struct{ Tries int }

func (t Transport) RoundTrip(r *http.Request) (*http.Response, error) {
	resp, err := http.DefaultTransport.RoundTrip(r)
	if err == nil || t.Tries <= 1 {
		return resp, err
	}
	time.Sleep(rand.N(time.Second))
	return Transport{t.Tries - 1}.RoundTrip(r)
}
