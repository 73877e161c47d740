package resty

import (
	"context"
	"errors"
	"time"

	"resty.dev/v3"

	"example.com/libraries/api"
)

func PostOnce(url string) {
	_, _ = resty.New().SetTimeout(time.Second).SetRetryCount(3).R().Post(url)
}

func PostAllowed(url string) {
	_, _ = resty.New().SetTimeout(time.Second).SetRetryCount(3).SetRetryAllowNonIdempotent(true).R().Post(url) // want nokey
}

func NoTimeoutV3(url string) {
	_, _ = resty.New().R().Get(url) // want notimeout
	_, _ = resty.New().R().SetTimeout(time.Second).Get(url)
}

func ConstantDelay(url string) {
	c := resty.New().SetTimeout(time.Second).SetRetryCount(3) // want fixeddelay
	_, _ = c.SetRetryDelayStrategy(resty.RetryConstantDelayStrategy(time.Second)).R().Get(url)
}

func LoopV3(ctx context.Context, url string) error {
	c := resty.New().SetTimeout(time.Second)
	for range 3 {
		if resp, err := c.R().Post(url); err == nil && resp.IsStatusSuccess() { // want nokey retry4xx
			return nil
		}
		api.Pause(ctx)
	}
	return errors.New("gave up")
}
