package retry4xx

import (
	"errors"
	"net/http"

	"example.com/fixes/retry4xx/again"
)

func Marked(url string) error {
	return again.Do(func() error {
		resp, err := client.Get(url)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if resp.StatusCode != http.StatusOK {
			return errors.New(resp.Status)
		}
		return nil
	})
}

func Flagged(url string) error {
	return again.While(func() (bool, error) {
		resp, err := client.Get(url)
		if err != nil {
			return true, err
		}
		defer resp.Body.Close()
		if resp.StatusCode != http.StatusOK {
			return true, errors.New(resp.Status)
		}
		return false, nil
	})
}

func shouldRetry(resp *http.Response, err error) (bool, error) {
	if err != nil {
		return true, err
	}
	if resp.Body.Close(); resp.StatusCode != http.StatusOK {
		return true, errors.New(resp.Status)
	}
	return false, nil
}

func Classified(url string) error {
	return again.While(func() (bool, error) {
		resp, err := client.Get(url)
		return shouldRetry(resp, err)
	})
}
