package clients

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/carlmjohnson/requests"
	"github.com/dghubble/sling"
	"github.com/parnurzeal/gorequest"

	"example.com/libraries/api"
)

func OwnRetry(url string) []error {
	agent := gorequest.New().Timeout(time.Second)                                       // want fixeddelay
	_, _, errs := agent.Post(url).Send("cents=1").Retry(3, time.Second, 500, 502).End() // want nokey
	return errs
}

func Hangs(url string) {
	_, _, _ = gorequest.New().Get(url).End() // want notimeout
}

func Loop(ctx context.Context, url, key string) error {
	for range 3 {
		resp, _, errs := gorequest.New().Timeout(time.Second).Post(url).Set("Idempotency-Key", key).End() // want retry4xx
		if len(errs) == 0 && resp.StatusCode == http.StatusOK {
			return nil
		}
		api.Pause(ctx)
	}
	return errors.New("gave up")
}

func Sling(url string, into any) {
	_, _ = sling.New().Get(url).ReceiveSuccess(into) // want notimeout
	_, _ = sling.New().Client(api.Client).Get(url).ReceiveSuccess(into)
}

func Requests(ctx context.Context, url string) {
	_ = requests.URL(url).Fetch(context.Background()) // want notimeout
	_ = requests.URL(url).Client(api.Client).Fetch(context.Background())
	_ = requests.URL(url).Fetch(ctx)
}
