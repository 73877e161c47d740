package sethvargo

import (
	"context"
	"time"

	"github.com/sethvargo/go-retry"

	"example.com/libraries/api"
)

func Sound(ctx context.Context, url string) error {
	b := retry.WithMaxDuration(time.Minute, retry.WithJitter(time.Second, retry.NewExponential(time.Second)))
	return retry.Do(ctx, b, func(context.Context) error { return retry.RetryableError(api.Fetch(url)) })
}

func NoJitter(ctx context.Context, url string) error {
	b := retry.WithMaxRetries(3, retry.NewConstant(time.Second)) // want fixeddelay
	return retry.Do(ctx, b, func(context.Context) error { return retry.RetryableError(api.Fetch(url)) })
}

func shortcut(url string) error {
	fetch := func(context.Context) error { return retry.RetryableError(api.Fetch(url)) }
	return retry.Exponential(context.Background(), time.Second, fetch) // want fixeddelay unboundedloop
}

func plainErrorsStop(url string) error {
	return retry.Do(context.Background(), retry.NewConstant(time.Second), func(context.Context) error { return api.Strict(url) })
}

func Blind(ctx context.Context, url string) error {
	b := retry.WithMaxRetries(3, retry.WithFullJitter(retry.NewFibonacci(time.Second)))
	return retry.Do(ctx, b, func(context.Context) error { return retry.RetryableError(api.Strict(url)) }) // want retry4xx
}
