// Package strict is analysed with -strict, under which a caller's context is no bound.
package strict

import (
	"context"
	"math/rand/v2"
	"net/http"
	"time"
)

func get(ctx context.Context, c *http.Client, u string) error {
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, u, nil)
	_, err := c.Do(req)
	return err
}

func wait(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(rand.N(time.Second)):
		return true
	}
}

func Send(ctx context.Context, u string) (*http.Response, error) {
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, u, nil)
	return http.DefaultClient.Do(req) // want "can hang"
}

func SendWithDeadline(ctx context.Context, u string) error {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	return get(ctx, http.DefaultClient, u)
}

func CallersClient(ctx context.Context, c *http.Client, u string) error { return get(ctx, c, u) }

func Retry(ctx context.Context, c *http.Client, u string) {
	for get(ctx, c, u) != nil && wait(ctx) { // want "for as long as"
	}
}

func RetryWithDeadline(ctx context.Context, c *http.Client, u string) {
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	for get(ctx, c, u) != nil && wait(ctx) {
	}
}

func RetryWithCap(ctx context.Context, c *http.Client, u string) {
	for i := 0; i < 3 && get(ctx, c, u) != nil && wait(ctx); i++ {
	}
}
