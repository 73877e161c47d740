package resty

import (
	"errors"
	"time"

	v2 "github.com/go-resty/resty/v2"
	v3 "resty.dev/v3"
)

func retriesWrites() *v3.Client {
	return v3.New().SetTimeout(time.Second).SetRetryCount(3).SetRetryAllowNonIdempotent(true)
}

func OptsOut(url string) {
	_, _ = retriesWrites().R().SetRetryCount(0).Post(url)
	_, _ = retriesWrites().R().SetRetryAllowNonIdempotent(false).Post(url)
	_, _ = retriesWrites().SetRetryDefaultConditions(false).AddRetryConditions(v3.RetryConditionStatusTooManyRequests).R().Post(url)
	_, _ = retriesWrites().R().Post(url) // want nokey
}

func HeaderTimeout(url string) {
	_, _ = v3.NewWithTransportSettings(&v3.TransportSettings{ResponseHeaderTimeout: time.Second}).R().Get(url)
	_, _ = v3.NewWithTransportSettings(&v3.TransportSettings{DialerTimeout: time.Second}).R().Get(url) // want notimeout

	client := v2.New()
	transport, _ := client.Transport()
	transport.ResponseHeaderTimeout = time.Second
	_, _ = client.R().Get(url)
}

func failOnStatus(_ *v2.Client, r *v2.Response) error {
	if r.IsError() {
		return errors.New(r.Status())
	}
	return nil
}

func HookIsRetried(url string) {
	client := v2.New().SetTimeout(time.Second).SetRetryCount(3).OnAfterResponse(failOnStatus) // want retry4xx
	client.AddRetryCondition(func(_ *v2.Response, err error) bool { return err != nil })
	_, _ = client.R().Get(url)
}

func HookIsFinal(url string) {
	_, _ = v2.New().SetTimeout(time.Second).SetRetryCount(3).OnAfterResponse(failOnStatus).R().Get(url)
}
