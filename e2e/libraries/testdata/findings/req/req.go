package req

import (
	"context"
	"errors"
	"time"

	"github.com/imroc/req/v3"

	"example.com/libraries/api"
)

func Defaults(url string) {
	c := req.C().SetCommonRetryCount(3) // want fixeddelay
	_, _ = c.R().Post(url)              // want nokey
}

func Sound(url, key string) {
	_, _ = req.C().R().Post(url)
	_, _ = req.C().SetCommonRetryCount(3).SetCommonRetryBackoffInterval(time.Second, time.Minute).R().SetHeader("Idempotency-Key", key).Post(url)
}

func Endless(url string) {
	c := req.C().SetCommonRetryBackoffInterval(time.Second, time.Minute) // want unboundedloop
	bad := func(resp *req.Response, err error) bool { return err != nil || resp.StatusCode >= 400 }
	_, _ = c.R().SetRetryCount(-1).AddRetryCondition(bad).Get(url) // want retry4xx
}

func Loop(ctx context.Context, url string) error {
	for range 3 {
		if resp, err := req.C().R().Post(url); err == nil && resp.IsSuccessState() { // want nokey retry4xx
			return nil
		}
		api.Pause(ctx)
	}
	return errors.New("gave up")
}
