// Package catalog is bounded, or not, by what its callers hand it.
package catalog

import (
	"context"
	"net/http"
	"time"
)

func Item(ctx context.Context, id string) (*http.Response, error) {
	req, _ := http.NewRequestWithContext(ctx, "GET", "https://catalog.example.com/items/"+id, nil)
	return http.DefaultClient.Do(req)
}

func Index(c *http.Client) (*http.Response, error) { return c.Get("https://catalog.example.com/") }

func Patient() *http.Client { return &http.Client{} }

func Impatient() *http.Client { return &http.Client{Timeout: time.Second} }

func Banner() (*http.Response, error) {
	return http.Get("https://catalog.example.com/banner") // want "can hang"
}
