package unlisted

import (
	"errors"
	"time"

	"example.com/again"
	"example.com/libraries/api"
)

func spread(url string) error {
	return again.Do(func() error { return api.Fetch(url) }, again.Spread())
}

func steady(url string) error {
	return again.Do(func() error { return api.Fetch(url) }, again.Pause(time.Minute)) // want fixeddelay
}

func endless(url string) error {
	return again.Do(func() error { return api.Fetch(url) }, again.Spread(), again.Tries(0)) // want unboundedloop
}

func blind(url string) error {
	return again.Do(func() error { return api.Strict(url) }, again.Spread()) // want retry4xx
}

func marked(url string) error {
	return again.Do(func() error {
		resp, err := api.Client.Get(url)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if resp.StatusCode >= 400 {
			return again.Final(errors.New(resp.Status))
		}
		return nil
	}, again.Spread())
}

func CallerChooses(url string, options ...again.Option) error {
	return again.Do(func() error { return api.Fetch(url) }, options...)
}
