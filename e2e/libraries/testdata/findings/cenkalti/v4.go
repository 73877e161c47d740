package cenkalti

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v4"

	"example.com/libraries/api"
)

func defaults(url string) error {
	return backoff.Retry(func() error { return api.Fetch(url) }, backoff.NewExponentialBackOff())
}

func constant(url string) error {
	return backoff.Retry(func() error { return api.Fetch(url) }, backoff.NewConstantBackOff(time.Second)) // want fixeddelay unboundedloop
}

func constantUnderContext(ctx context.Context, url string) error {
	b := backoff.WithContext(backoff.NewConstantBackOff(time.Second), ctx) // want fixeddelay
	return backoff.Retry(func() error { return api.Fetch(url) }, b)
}

func noWait(url string) error {
	return backoff.Retry(func() error { return api.Fetch(url) }, backoff.WithMaxRetries(&backoff.ZeroBackOff{}, 3)) // want fixeddelay
}

func literalWithoutFactor(url string) error {
	b := &backoff.ExponentialBackOff{ // want fixeddelay
		InitialInterval: time.Second, Multiplier: 2, MaxInterval: time.Minute, MaxElapsedTime: time.Hour,
		Stop: backoff.Stop, Clock: backoff.SystemClock,
	}
	return backoff.Retry(func() error { return api.Fetch(url) }, b)
}

func noTimeLimit(url string) error {
	b := backoff.NewExponentialBackOff(backoff.WithMaxElapsedTime(0)) // want unboundedloop
	return backoff.Retry(func() error { return api.Fetch(url) }, b)
}

func noTimeLimitButCapped(url string) error {
	b := backoff.NewExponentialBackOff()
	b.MaxElapsedTime = 0
	return backoff.Retry(func() error { return api.Fetch(url) }, backoff.WithMaxRetries(b, 5))
}

func blind(url string) error {
	return backoff.Retry(func() error { return api.Strict(url) }, backoff.NewExponentialBackOff()) // want retry4xx
}

func sharedPolicy() backoff.BackOff {
	return backoff.WithMaxRetries(backoff.NewConstantBackOff(time.Second), 3) // want fixeddelay
}

func twoUses(a, b string) error {
	if err := backoff.Retry(func() error { return api.Fetch(a) }, sharedPolicy()); err != nil {
		return err
	}
	return backoff.Retry(func() error { return api.Fetch(b) }, sharedPolicy())
}

func CallersPolicy(url string, b backoff.BackOff) error {
	return backoff.Retry(func() error { return api.Fetch(url) }, b)
}

func byHand(url string) error {
	b := backoff.NewExponentialBackOff()
	for {
		err := api.Fetch(url)
		if err == nil {
			return nil
		}
		next := b.NextBackOff()
		if next == backoff.Stop {
			return err
		}
		time.Sleep(next)
	}
}

func byHandIgnoringStop(url string) {
	b := backoff.NewExponentialBackOff()
	for api.Fetch(url) != nil { // want unboundedloop
		time.Sleep(b.NextBackOff())
	}
}

func byHandConstant(url string) (err error) {
	b := backoff.NewConstantBackOff(time.Second)
	for range 3 {
		if err = api.Fetch(url); err == nil {
			break
		}
		time.Sleep(b.NextBackOff()) // want fixeddelay
	}
	return err
}

func byTicker(url string) (err error) {
	ticker := backoff.NewTicker(backoff.NewExponentialBackOff())
	defer ticker.Stop()
	for range ticker.C {
		if err = api.Fetch(url); err == nil {
			break
		}
	}
	return err
}
