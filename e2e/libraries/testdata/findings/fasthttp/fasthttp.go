package fasthttp

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/valyala/fasthttp"

	"example.com/libraries/api"
)

func Hangs(url string, req *fasthttp.Request, callers *fasthttp.Client) {
	_, _, _ = fasthttp.Get(nil, url) // want notimeout
	var own fasthttp.Request
	own.SetRequestURI(url)
	_ = fasthttp.Do(&own, nil)             // want notimeout
	_ = new(fasthttp.Client).Do(&own, nil) // want notimeout
	_ = (&fasthttp.Client{ReadTimeout: time.Second}).Do(&own, nil)
	_ = callers.Do(&own, nil)
	_ = fasthttp.Do(req, nil)
	_ = fasthttp.DoTimeout(&own, nil, time.Second)
}

func post(ctx context.Context, url string) (err error) {
	req, resp := fasthttp.AcquireRequest(), fasthttp.AcquireResponse()
	req.SetRequestURI(url)
	req.Header.SetMethod(fasthttp.MethodPost)
	req.Header.SetContentType("text/plain")
	for range 3 {
		if err = fasthttp.DoTimeout(req, resp, time.Second); err == nil && resp.StatusCode() == 200 { // want nokey retry4xx
			return nil
		}
		api.Pause(ctx)
	}
	return errors.New("gave up")
}

func keyed(ctx context.Context, url string) (err error) {
	req, resp := fasthttp.AcquireRequest(), fasthttp.AcquireResponse()
	req.SetRequestURI(url)
	req.Header.SetMethod(fasthttp.MethodPost)
	for range 3 {
		req.Header.Set("Idempotency-Key", uuid.NewString()) // want keyinloop
		if err = fasthttp.DoTimeout(req, resp, time.Second); !errors.Is(err, fasthttp.ErrTimeout) {
			break
		}
		api.Pause(ctx)
	}
	return err
}
