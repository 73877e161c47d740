package fasthttp

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/valyala/fasthttp"

	"example.com/libraries/api"
)

func SpentStream(ctx context.Context, url string, data []byte) error {
	req, resp, body := fasthttp.AcquireRequest(), fasthttp.AcquireResponse(), bytes.NewReader(data)
	req.SetRequestURI(url)
	req.Header.SetMethod("PUT")
	return api.Thrice(ctx, func() error {
		req.SetBodyStream(body, -1)
		return fasthttp.DoTimeout(req, resp, time.Second) // want bodyreuse
	})
}

func StatusInHeader(ctx context.Context, url string) error {
	req, resp := fasthttp.AcquireRequest(), fasthttp.AcquireResponse()
	req.SetRequestURI(url)
	for range 3 {
		if err := fasthttp.DoTimeout(req, resp, time.Second); err == nil && resp.Header.StatusCode() == 200 { // want retry4xx
			return nil
		}
		api.Pause(ctx)
	}
	return errors.New("gave up")
}

func RetriesAnything(url string) error {
	client := &fasthttp.Client{ReadTimeout: time.Second, RetryIf: func(*fasthttp.Request) bool { return true }}
	req := fasthttp.AcquireRequest()
	req.SetRequestURI(url)
	req.Header.SetMethod("POST")
	return client.Do(req, fasthttp.AcquireResponse()) // want nokey
}
