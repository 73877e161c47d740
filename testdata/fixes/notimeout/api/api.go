package api

import "net/http"

func Fetch(client *http.Client, url string) (*http.Response, error) {
	return client.Get(url)
}

// NewClient returns a client with no timeout.
func NewClient() *http.Client { return &http.Client{} }
