package retryablehttp

import (
	"context"
	"net/http"
	"time"

	"github.com/google/uuid"
	"github.com/hashicorp/go-retryablehttp"
)

type service struct{ client *retryablehttp.Client }

func newService() *service {
	return &service{client: retryablehttp.NewClient()} // want fixeddelay retryafter
}

func (s *service) list(url string) (*http.Response, error) {
	return s.client.Get(url) // want notimeout
}

func (s *service) Create(ctx context.Context, url string) (*http.Response, error) {
	req, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, url+"/orders", []byte("tea"))
	if err != nil {
		return nil, err
	}
	return s.client.Do(req) // want nokey
}

var tuned = retryablehttp.NewClient()

func init() {
	tuned.Backoff = retryablehttp.LinearJitterBackoff
	tuned.HTTPClient.Timeout = time.Minute
}

func setUpInInit(url string) (*http.Response, error) { return tuned.Get(url) }

// newClient has jitter, at the price of ignoring Retry-After.
func newClient() *retryablehttp.Client {
	c := retryablehttp.NewClient() // want retryafter
	c.Backoff = retryablehttp.LinearJitterBackoff
	c.HTTPClient.Timeout = time.Minute
	return c
}

func noRetries(url string) (*http.Response, error) {
	c := retryablehttp.NewClient()
	c.RetryMax = 0
	std := c.StandardClient()
	std.Timeout = time.Minute
	return std.Post(url+"/orders", "text/plain", nil)
}

func keyInHook(url string) (*http.Response, error) {
	c := newClient()
	c.RequestLogHook = func(_ retryablehttp.Logger, req *http.Request, _ int) {
		req.Header.Set("Idempotency-Key", uuid.NewString())
	}
	return c.Post(url+"/orders", "text/plain", []byte("tea")) // want keyinloop
}

func nested(url string) (resp *http.Response, err error) {
	c := newClient()
	for range 3 { // want fixeddelay
		if resp, err = c.Get(url); err == nil { // want nestedretry
			break
		}
	}
	return resp, err
}

func CallersClient(c *retryablehttp.Client, url string) (*http.Response, error) { return c.Get(url) }
