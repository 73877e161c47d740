package fixeddelay

import (
	"errors"
	"net/http"
	"time"
)

type throttled struct{ error }

func check(resp *http.Response) error {
	switch {
	case resp.StatusCode == http.StatusTooManyRequests:
		return throttled{errors.New(resp.Status)}
	case resp.StatusCode >= 500:
		return errors.New(resp.Status)
	}
	return nil
}

// OneBranchWaits gets no second wait in that branch.
func OneBranchWaits(url string) (err error) {
	for range 3 {
		resp, sendErr := client.Get(url)
		if sendErr != nil {
			return sendErr
		}
		resp.Body.Close()
		if err = check(resp); err == nil {
			return nil
		}
		if _, slow := err.(throttled); slow {
			time.Sleep(pause())
			continue
		}
	}
	return err
}
