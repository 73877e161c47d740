package callbacks

import (
	"errors"
	"time"

	again "github.com/avast/retry-go/v4"

	"example.com/libraries/api"
)

func avast(url string) error {
	return again.Do(func() error {
		resp, err := api.Client.Get(url)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if resp.StatusCode >= 300 {
			return errors.New(resp.Status)
		}
		return nil
	}, again.Attempts(0), again.Delay(time.Minute), again.DelayType(again.FixedDelay))
}
