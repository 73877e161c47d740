package inner

import (
	"errors"
	"net/http"
)

func Get(url string) (*http.Response, error) {
	for range 3 {
		resp, err := http.Get(url) // want `is never closed`
		if err == nil && resp.StatusCode < 400 {
			return resp, nil
		}
	}
	return nil, errors.New("gave up")
}
