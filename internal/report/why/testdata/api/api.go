package api

import (
	"context"
	"errors"
	"net/http"
	"time"
)

func Again(n int, f func() error) (err error) {
	for range n { // why `in Again\n  the callback` `nokey +unknown` `as called from Refund \(shop.go:\d+\)`
		if err = f(); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}

func Post(ctx context.Context, url string) error {
	req, _ := http.NewRequestWithContext(ctx, http.MethodPost, url, nil)
	resp, err := http.DefaultClient.Do(req) // why `notimeout +unknown +its context is a caller's` `the loop at api.go:11, as called from Refund`
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return errors.New(resp.Status)
	}
	return nil
}
