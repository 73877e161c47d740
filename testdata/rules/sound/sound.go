// Package sound holds correct code that is easy to misread. Every rule runs on it, and none may report.
package sound

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: 10 * time.Second}

// call makes one request, and counts a 5xx as an error.
func call(ctx context.Context, method, u string, body io.Reader) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, u, body)
	if err != nil {
		return nil, err
	}
	resp, err := client.Do(req)
	if err == nil && resp.StatusCode >= 500 {
		resp.Body.Close()
		return nil, errors.New(resp.Status)
	}
	return resp, err
}

func get(ctx context.Context, u string) error {
	_, err := call(ctx, http.MethodGet, u, nil)
	return err
}

// rest waits for a random time, and reports whether the context is still live.
func rest(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(rand.N(time.Second)):
		return true
	}
}
