package helpers

import (
	"context"
	"errors"
	"time"

	"github.com/lestrrat-go/backoff/v2"

	"example.com/libraries/api"
)

func LestrratConstant(ctx context.Context, url string) error {
	for b := backoff.Constant(backoff.WithInterval(time.Second)).Start(ctx); backoff.Continue(b); { // want fixeddelay
		if api.Fetch(url) == nil {
			return nil
		}
	}
	return errors.New("gave up")
}

func LestrratJittered(ctx context.Context, url string) error {
	for b := backoff.Exponential(backoff.WithJitterFactor(0.2)).Start(ctx); backoff.Continue(b); {
		if api.Fetch(url) == nil {
			return nil
		}
	}
	return errors.New("gave up")
}

func LestrratEndless(url string) {
	b := backoff.Exponential(backoff.WithJitterFactor(0.2), backoff.WithMaxRetries(0)).Start(context.Background())
	for backoff.Continue(b) { // want unboundedloop
		if api.Fetch(url) == nil {
			return
		}
	}
}
