package resty

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/go-resty/resty/v2"

	"example.com/libraries/api"
)

func ErrorFromHook(ctx context.Context, url string) (err error) {
	c := resty.New().SetTimeout(time.Second).OnAfterResponse(func(_ *resty.Client, r *resty.Response) error {
		if r.IsError() {
			return errors.New(r.Status())
		}
		return nil
	})
	for range 3 {
		if _, err = c.R().Get(url); err == nil { // want retry4xx
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func Readers(url string, data []byte) {
	c := resty.New().SetTimeout(time.Second).SetRetryCount(3)
	_, _ = c.R().SetContentLength(true).SetBody(bytes.NewReader(data)).Put(url)
	_, _ = c.R().SetFileReader("file", "a", bytes.NewReader(data)).Put(url) // want bodyreuse
	_, _ = c.SetRetryResetReaders(true).R().SetFileReader("file", "a", bytes.NewReader(data)).Put(url)
}

func ConstantRetryAfter(url string) {
	c := resty.New().SetTimeout(time.Second).SetRetryCount(3) // want fixeddelay
	_, _ = c.SetRetryAfter(func(*resty.Client, *resty.Response) (time.Duration, error) { return time.Second, nil }).R().Get(url)
}

func ByBackoff(url string) error {
	c := resty.New().SetTimeout(time.Second)
	return resty.Backoff(func() (*resty.Response, error) { return c.R().Post(url) }) // want nokey
}
