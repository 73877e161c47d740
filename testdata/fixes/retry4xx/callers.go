package retry4xx

import (
	"errors"
	"net/http"
	"time"
)

var token = "stale"

// signed serves a caller for which a 401 is final, and one for which it is not.
func signed(url string, loggingIn bool) (err error) {
	for range 4 {
		req, _ := http.NewRequest(http.MethodGet, url, nil)
		req.Header.Set("Authorization", token)
		var resp *http.Response
		if resp, err = client.Do(req); err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			return nil
		}
		if err = errors.New(resp.Status); resp.StatusCode == http.StatusUnauthorized {
			if loggingIn {
				return err
			}
			token += "!"
		}
		time.Sleep(pause())
	}
	return err
}

func Authorize(url string) error { return signed(url, true) }

func Authorized(url string) error { return signed(url, false) }
