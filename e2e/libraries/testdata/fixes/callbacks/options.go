package callbacks

import (
	"context"
	"net/http"
	"time"

	"github.com/avast/retry-go/v4"
	"github.com/cenkalti/backoff/v5"

	"example.com/libraries/api"
)

func reach(url string) error {
	resp, err := api.Client.Get(url)
	if err != nil {
		return err
	}
	if resp.StatusCode >= 500 {
		err = http.ErrServerClosed
	}
	resp.Body.Close()
	return err
}

func steady() []retry.Option {
	return []retry.Option{retry.Attempts(6), retry.Delay(time.Second), retry.DelayType(retry.FixedDelay)}
}

func optionsFromHelper(url string) error {
	return retry.Do(func() error { return reach(url) }, steady()...)
}

var patient = []backoff.RetryOption{backoff.WithMaxElapsedTime(0)}

func sharedOptions(url string) error {
	_, err := backoff.Retry(context.Background(), func() (bool, error) { return true, reach(url) }, patient...)
	return err
}
