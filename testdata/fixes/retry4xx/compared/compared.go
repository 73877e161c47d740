package compared

import (
	"errors"
	"math/rand/v2"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: time.Minute}

func fetch(url string) error {
	resp, err := client.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return errors.New(resp.Status)
	}
	return nil
}

func Fetch(url string) (err error) {
	for range 4 {
		if err = fetch(url); err == nil { // no fix
			return nil
		}
		time.Sleep(rand.N(time.Second))
	}
	return err
}
