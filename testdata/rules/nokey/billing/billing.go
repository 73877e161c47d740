// Package billing sends each request once.
package billing

import (
	"net/http"
	"strings"
)

type Client struct {
	HTTP *http.Client
	Base string
}

type Option func(*http.Request)

func WithKey(key string) Option {
	return func(r *http.Request) { r.Header.Set("Idempotency-Key", key) }
}

func (c *Client) CreateInvoice(customer string, opts ...Option) error {
	return c.call(http.MethodPost, "/invoices", customer, opts)
}

func (c *Client) call(method, path, body string, opts []Option) error {
	req, err := http.NewRequest(method, c.Base+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	for _, apply := range opts {
		apply(req)
	}
	resp, err := c.HTTP.Do(req)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}
