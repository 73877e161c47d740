package req

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/imroc/req/v3"

	"example.com/libraries/api"
)

func shared() *req.Client {
	return req.C().SetCommonRetryCount(3).SetCommonRetryBackoffInterval(time.Second, time.Minute)
}

func OptsOut(url string) {
	_, _ = shared().R().SetRetryCount(0).Post(url)
	_, _ = shared().R().SetRetryCondition(func(*req.Response, error) bool { return false }).Post(url)
}

func Keyed(url, key string) {
	_, _ = shared().R().SetHeaderNonCanonical("idempotency-key", key).Post(url)
	_, _ = shared().R().SetFormDataAnyType(map[string]any{"idempotency_key": key}).Post(url)
}

func DoStyle(ctx context.Context, url string) {
	_ = shared().Post(url).SetBodyString("500").Do(ctx).Err                 // want nokey
	_ = api.Thrice(ctx, func() error { return req.C().Post(url).Do().Err }) // want nokey
}

func PackageClient(ctx context.Context, url string) {
	_, _ = req.R().SetRetryCount(3).Post(url) // want fixeddelay nokey
	_ = api.Thrice(ctx, func() error {
		_, err := req.Post(url) // want nokey
		return err
	})
}

func HookIsRetried(url string) {
	client := req.C().SetCommonRetryCount(3).SetCommonRetryBackoffInterval(time.Second, time.Minute) // want retry4xx
	client.OnAfterResponse(func(_ *req.Client, r *req.Response) error {
		if r.IsErrorState() {
			return errors.New(r.GetStatus())
		}
		return nil
	})
	_, _ = client.R().Get(url)
}

func PastDeadline(url string) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	_, _ = req.C().R().SetContext(ctx).SetRetryCount(-1).SetRetryBackoffInterval(time.Second, time.Minute).Get(url) // want unboundedloop
}

func SpentReader(ctx context.Context, url string, data []byte) error {
	body := bytes.NewReader(data)
	return api.Thrice(ctx, func() error {
		_, err := req.C().R().SetBody(body).Put(url) // want bodyreuse
		return err
	})
}
