package sharedclient

import (
	"context"
	"net/http"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

// A Catalog sends all its requests under one policy, which gets each finding once.
type Catalog struct{ web *retryablehttp.Client }

func (c *Catalog) Open() {
	c.web = retryablehttp.NewClient() // want fixeddelay retryafter
	c.web.HTTPClient.Timeout = time.Second
}

func NewCatalog() *Catalog { return new(Catalog) }

func (c *Catalog) Books(url string) (*http.Response, error)   { return c.web.Get(url + "/books") }
func (c *Catalog) Authors(url string) (*http.Response, error) { return c.web.Get(url + "/authors") }

type Shelf struct{ web *retryablehttp.Client }

func NewShelf() *Shelf {
	web := retryablehttp.NewClient() // want fixeddelay retry4xx
	web.HTTPClient.Timeout = time.Second
	web.Backoff = func(least, _ time.Duration, _ int, _ *http.Response) time.Duration { return least }
	web.CheckRetry = func(_ context.Context, resp *http.Response, err error) (bool, error) {
		return err != nil || resp.StatusCode != http.StatusOK, nil
	}
	return &Shelf{web}
}

func (s *Shelf) Books(url string) (*http.Response, error)   { return s.web.Get(url + "/books") }
func (s *Shelf) Authors(url string) (*http.Response, error) { return s.web.Get(url + "/authors") }
