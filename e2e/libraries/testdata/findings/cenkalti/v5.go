package cenkalti

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"

	"example.com/libraries/api"
)

func defaults5(url string) (int, error) {
	return backoff.Retry(context.Background(), func() (int, error) { return 0, api.Fetch(url) })
}

func constantIsStillBounded(url string) (int, error) {
	fetch := func() (int, error) { return 0, api.Fetch(url) }
	return backoff.Retry(context.Background(), fetch, backoff.WithBackOff(backoff.NewConstantBackOff(time.Second))) // want fixeddelay
}

func noTimeLimit5(url string) (int, error) {
	fetch := func() (int, error) { return 0, api.Fetch(url) }
	return backoff.Retry(context.Background(), fetch, backoff.WithMaxElapsedTime(0)) // want unboundedloop
}

func UntilCancelled(ctx context.Context, url string) (int, error) {
	return backoff.Retry(ctx, func() (int, error) { return 0, api.Fetch(url) }, backoff.WithMaxElapsedTime(0))
}

func budgetTooSmall(url string) (int, error) {
	fetch := func() (int, error) { return 0, api.Fetch(url) } // want timebudget
	return backoff.Retry(context.Background(), fetch, backoff.WithMaxElapsedTime(3*time.Second))
}
