package avast

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/avast/retry-go/v4"

	"example.com/libraries/api"
)

func defaults(url string) error {
	return retry.Do(func() error { return api.Fetch(url) }, retry.Delay(time.Second))
}

func fixed(url string) error {
	return retry.Do(func() error { return api.Fetch(url) }, retry.DelayType(retry.FixedDelay)) // want fixeddelay
}

func jitterThatIsNotUsed(url string) error {
	return retry.Do(func() error { return api.Fetch(url) }, retry.DelayType(retry.BackOffDelay), retry.MaxJitter(time.Second)) // want fixeddelay
}

func fullJitter(url string) error {
	return retry.Do(func() error { return api.Fetch(url) }, retry.DelayType(retry.FullJitterBackoffDelay), retry.MaxDelay(time.Minute))
}

func untilSucceeded(url string) error {
	return retry.Do(func() error { return api.Fetch(url) }, retry.UntilSucceeded()) // want unboundedloop runawaywait
}

func UntilCancelled(ctx context.Context, url string) error {
	return retry.Do(func() error { return api.Fetch(url) }, retry.Attempts(0), retry.Context(ctx))
}

func unkeyed(url string) error {
	return retry.Do(func() error {
		resp, err := api.Client.Post(url+"/orders", "text/plain", strings.NewReader("tea")) // want nokey
		if err != nil {
			return err
		}
		return resp.Body.Close()
	})
}

func retryIfOverridesTheMarker(url string) error {
	return retry.Do(func() error {
		resp, err := api.Client.Get(url) // want retry4xx
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if resp.StatusCode >= 400 {
			return retry.Unrecoverable(errors.New(resp.Status))
		}
		return nil
	}, retry.RetryIf(func(error) bool { return true }))
}

func atTheCeiling(url string) error {
	return retry.Do(func() error { return api.Fetch(url) }, retry.Delay(time.Second), retry.MaxDelay(time.Second)) // want fixeddelay
}
