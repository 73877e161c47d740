// Package api holds the operations that the fixtures retry.
package api

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"
)

var Client = &http.Client{Timeout: 5 * time.Second}

// Fetch fails on a transport error or a 5xx.
func Fetch(url string) error { return FetchContext(context.Background(), url) }

func FetchContext(ctx context.Context, url string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	resp, err := Client.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 500 {
		return fmt.Errorf("fetch: %s", resp.Status)
	}
	return nil
}

// Strict fails on any status but 200.
func Strict(url string) error {
	resp, err := Client.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("fetch: %s", resp.Status)
	}
	return nil
}

// Charge posts with no key, and fails on any status but 200.
func Charge(ctx context.Context, url string) error { return ChargeWithKey(ctx, url, "") }

// ChargeWithKey is Charge with an idempotency key, unless that is empty.
func ChargeWithKey(ctx context.Context, url, key string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url+"/charges", nil)
	if err != nil {
		return err
	}
	if key != "" {
		req.Header.Set("Idempotency-Key", key)
	}
	resp, err := Client.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("charge: %s", resp.Status)
	}
	return nil
}

// Thrice is a retry whose waits and whose end are sound.
func Thrice(ctx context.Context, do func() error) (err error) {
	for range 3 {
		if err = do(); err == nil {
			return nil
		}
		Pause(ctx)
	}
	return err
}

// Pause is a sound wait between attempts.
func Pause(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(time.Second + rand.N(time.Second)):
	}
}
